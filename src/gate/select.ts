import type { BaselineCase } from '../core/baseline.ts';
import type { ProjectFiles } from '../core/harness.ts';
import type { Rules } from '../core/policy.ts';
import { createGlobMatcher } from '../text/globs.ts';

interface SelectableCase {
  id: string;
  agent: string;
  smoke: boolean;
  covers: string[];
  /** The case, or what grades it, differs from the base's. */
  changed: boolean;
}

export interface FileImpact {
  file: string;
  /** The change reaches the model only through these skills, subagents and commands. Unset if it may reach any case. */
  components?: string[];
}

export interface SelectableAgent {
  name: string;
  /** Its entry in the config, or a setting of the suite that applies to it, differs from the base's. */
  redefined: boolean;
  /** These changed files are its harness, at the head or at the base. */
  touched: string[];
  /** With `pr: impacted`, a coding CLI has one of these for each touched file. */
  impacts?: FileImpact[];
}

export interface Selection {
  ids: Set<string>;
  /** These agents changed, and have no case to run. */
  unguarded: string[];
  /** `pr: impacted` left out these cases, because they use none of these changed components. */
  skipped: { ids: string[]; components: string[] };
  /** These changed files belong to components that no case has used. */
  unused: string[];
}

type Project = Pick<ProjectFiles, 'aliases' | 'prefix'>;
type BaseCases = ReadonlyMap<string, BaselineCase>;

export function selectCases(
  agents: SelectableAgent[],
  cases: SelectableCase[],
  baseCases: BaseCases,
  pr: Rules['pr'],
  project: Project,
): Selection {
  const ids = new Set(cases.filter(({ changed }) => changed).map(({ id }) => id));
  const selection: Selection = { ids, unguarded: [], skipped: { ids: [], components: [] }, unused: [] };
  for (const { name, redefined, touched, impacts } of agents) {
    if (!redefined && touched.length === 0) continue;
    const own = cases.filter((testCase) => testCase.agent === name && (testCase.smoke || pr !== 'smoke'));
    const impacted = impacts && findImpacted(impacts, own, baseCases, project);
    const selected = redefined ? own : (impacted?.cases ?? findAffected(touched, own, baseCases, project));
    for (const { id } of selected) ids.add(id);
    if (!cases.some((testCase) => testCase.agent === name && ids.has(testCase.id))) selection.unguarded.push(name);

    const skipped = own.filter(({ id }) => !ids.has(id));
    selection.unused.push(...(impacted?.unused ?? []));
    if (!impacts || skipped.length === 0) continue;
    selection.skipped.ids.push(...skipped.map(({ id }) => id));
    selection.skipped.components.push(...new Set(impacts.flatMap(({ components = [] }) => components)));
  }
  return selection;
}

/** The records come from the base's baseline, so a pull request cannot skip a case by editing them. */
function findImpacted(impacts: FileImpact[], cases: SelectableCase[], baseCases: BaseCases, project: Project) {
  const uses = (id: string, { components }: FileImpact) =>
    baseCases.get(id)?.used?.some((label) => components?.includes(label));
  const hasRecords = cases.some(({ id }) => baseCases.get(id)?.used);
  const unused = impacts.filter((impact) => impact.components && !cases.some(({ id }) => uses(id, impact)));
  // Here `covers` can only add cases: a new description can take the prompts of any other skill.
  const reachesAll = unused.length > 0 || impacts.some(({ components }) => !components);
  const names = impacts.flatMap(({ file }) => project.aliases(file).flat());
  const isImpacted = ({ id, covers }: SelectableCase) =>
    impacts.some((impact) => uses(id, impact) ?? true) || names.some(createGlobMatcher(covers, project.prefix));
  return {
    cases: reachesAll ? cases : cases.filter(isImpacted),
    unused: hasRecords ? unused.map(({ file }) => file) : [],
  };
}

/** A case with `covers` runs for those files, or for a file that no case covers. The head's and the base's both count. */
function findAffected(touched: string[], cases: SelectableCase[], baseCases: BaseCases, { aliases, prefix }: Project) {
  const files = touched.flatMap(aliases);
  const atBase = cases.map(({ id }) => baseCases.get(id));
  const runsAtHead = findCovering(files, cases, prefix);
  const runsAtBase = findCovering(files, atBase, prefix);
  return cases.filter((_, index) => runsAtHead[index] || (atBase[index] && runsAtBase[index]));
}

/** Each of the `files` is given as the paths that lead to it. */
function findCovering(files: string[][], cases: ({ covers?: string[] } | undefined)[], prefix: string): boolean[] {
  const covered = cases.map((testCase) => {
    const matches = testCase?.covers?.length ? createGlobMatcher(testCase.covers, prefix) : undefined;
    return matches && files.filter((names) => names.some(matches));
  });
  const coveredByAny = new Set(covered.flat());
  const hasUncovered = files.some((file) => !coveredByAny.has(file));
  return covered.map((own) => hasUncovered || own === undefined || own.length > 0);
}
