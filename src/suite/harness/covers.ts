import { listNamedFiles } from '../../agents/registry.ts';
import type { SuiteFacts } from '../../baseline/differences.ts';
import type { Suite } from '../../core/suite.ts';
import { createOwnedMatcher } from '../../gate/select.ts';
import { openHarness } from '../../project/harness.ts';
import { createGlobMatcher } from '../../text/globs.ts';

/** Lists the files for which a case's new `covers` would stop other cases from running. `earlier` are the base's cases. */
export function listTakenFiles({ project, config, cases }: Suite, earlier: SuiteFacts['cases']) {
  return Object.entries(config.agents).flatMap(([name, agent]) => {
    const covering = cases.filter((each) => each.agent === name && each.covers.length > 0);
    const before = covering.map(({ id }) => earlier.get(id));
    const kept = covering.filter((_, index) => before[index]?.covers);
    // A case that had no `covers` is a weakening by itself.
    const grown = covering.filter(({ covers }, index) => {
      const had = before[index] ? (before[index].covers ?? covers) : [];
      return covers.some((glob) => !had.includes(glob));
    });
    if (kept.length === 0 || grown.length === 0) return [];
    const wasOwned = createOwnedMatcher(before, listNamedFiles(agent), project.prefix);
    const isOwned = createOwnedMatcher(covering, listNamedFiles(agent), project.prefix);
    const stopsOne = (file: string) => kept.some(({ covers }) => !createGlobMatcher(covers, project.prefix)(file));
    return grown.flatMap(({ id, covers }) =>
      openHarness(project, agent)
        .files.filter(createGlobMatcher(covers, project.prefix))
        .filter((file) => isOwned(file) && !wasOwned(file) && stopsOne(file))
        .map((file) => ({ id, file })),
    );
  });
}
