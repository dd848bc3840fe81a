import type { BaselineCase } from '../core/baseline.ts';
import type { ProjectFiles } from '../core/harness.ts';
import { memoize } from '../core/memoize.ts';
import type { Rules } from '../core/policy.ts';
import type { LeftOut } from '../core/report.ts';
import { createGlobMatcher } from '../text/globs.ts';

interface SelectableCase {
  id: string;
  agent: string;
  smoke: boolean;
  covers: string[];
  /** The case, or what grades it, differs from the base's. */
  changed: boolean;
  /** The harness is no longer the one on which the baseline recorded what this case used. */
  isOutdated?: boolean;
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
  /** Its definition names these files, so every case depends on them. */
  named: string[];
  /** These changed files are its harness, at the head or at the base. */
  touched: string[];
  /** With `pr: impacted`, a coding CLI has one of these for each touched file. */
  impacts?: FileImpact[];
}

export interface Selection {
  ids: Set<string>;
  /** These agents changed, and have no case to run. */
  unguarded: string[];
  leftOut: LeftOut[];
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
  const selection: Selection = { ids, unguarded: [], leftOut: [], unused: [] };
  const leaveOut = (why: LeftOut['why'], among: SelectableCase[], names: string[] = []) => {
    const { length } = among.filter(({ id }) => !ids.has(id));
    if (length === 0) return;
    const earlier = selection.leftOut.find((each) => each.why === why);
    if (!earlier) selection.leftOut.push({ why, cases: length, names: [...new Set(names)] });
    else Object.assign(earlier, { cases: earlier.cases + length, names: [...new Set([...earlier.names, ...names])] });
  };
  for (const agent of agents) {
    const { name, redefined, touched, impacts } = agent;
    const all = cases.filter((testCase) => testCase.agent === name);
    if (!redefined && touched.length === 0) {
      leaveOut('unchanged', all, [name]);
      continue;
    }
    const own = all.filter(({ smoke }) => smoke || pr !== 'smoke');
    const impacted = impacts && findImpacted(impacts, own, baseCases, project);
    const selected = redefined ? own : (impacted?.cases ?? findAffected(agent, own, baseCases, project));
    for (const { id } of selected) ids.add(id);
    if (!all.some(({ id }) => ids.has(id))) selection.unguarded.push(name);

    selection.unused.push(...(impacted?.unused ?? []));
    if (pr === 'smoke')
      leaveOut(
        'smoke',
        all.filter(({ smoke }) => !smoke),
      );
    leaveOut(
      impacts ? 'impacted' : 'covers',
      own,
      impacts?.flatMap(({ components = [] }) => components),
    );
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
  const isImpacted = ({ id, covers, isOutdated }: SelectableCase) =>
    isOutdated ||
    impacts.some((impact) => uses(id, impact) ?? true) ||
    names.some(createGlobMatcher(covers, project.prefix));
  return {
    cases: reachesAll ? cases : cases.filter(isImpacted),
    unused: hasRecords ? unused.map(({ file }) => file) : [],
  };
}

/** The head's `covers` and the base's both count. */
function findAffected(agent: SelectableAgent, cases: SelectableCase[], baseCases: BaseCases, project: Project) {
  const files = agent.touched.flatMap(project.aliases);
  const atBase = cases.map(({ id }) => baseCases.get(id));
  const runsAtHead = findCovering(files, cases, agent.named, project.prefix);
  const runsAtBase = findCovering(files, atBase, agent.named, project.prefix);
  return cases.filter((_, index) => runsAtHead[index] || (atBase[index] && runsAtBase[index]));
}

type Covering = { covers?: string[] } | undefined;

/**
 * A case with `covers` runs for those files, and for each file that is not another case's own. Each of the `files` is
 * given as the paths that lead to it.
 */
function findCovering(files: string[][], cases: Covering[], named: string[], prefix: string): boolean[] {
  const isOwned = createOwnedMatcher(cases, named, prefix);
  const reachesAll = files.some((names) => !names.some(isOwned));
  const paths = files.flat();
  return cases.map((each) => reachesAll || !each?.covers?.length || paths.some(createGlobMatcher(each.covers, prefix)));
}

/**
 * Says whether `covers` sets a file apart for some cases. A wide glob does not: one that takes in another glob, or a file
 * that the agent's definition names. It says what its own case depends on, and nothing about the others.
 */
export function createOwnedMatcher(cases: Covering[], named: string[], prefix: string): (path: string) => boolean {
  const lists = cases.map((each) => each?.covers ?? []);
  const getMatcher = memoize((glob: string) => createGlobMatcher([glob], prefix));
  const globs = [...new Set(lists.flat())].filter((glob) => !glob.startsWith('!'));
  const isWide = memoize(
    (glob: string) =>
      named.some(getMatcher(glob)) || globs.some((other) => getMatcher(glob)(other) && !getMatcher(other)(glob)),
  );
  return (path) => {
    const narrow = globs.filter((glob) => getMatcher(glob)(path) && !isWide(glob));
    return lists.some((list) => narrow.some((glob) => list.includes(glob)) && createGlobMatcher(list, prefix)(path));
  };
}
