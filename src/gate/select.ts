import type { BaselineCase } from '../core/baseline.ts';
import type { ProjectFiles } from '../core/harness.ts';
import type { Rules } from '../core/policy.ts';
import { createGlobMatcher } from '../text/globs.ts';

export interface SelectableCase {
  id: string;
  agent: string;
  smoke: boolean;
  covers: string[];
  /** The case, or the judge that grades it, differs from the base's. */
  changed: boolean;
}

export interface SelectableAgent {
  name: string;
  /** Its entry in the config differs from the base's. */
  redefined: boolean;
  /** The changed files that are its harness, by the head's globs or the base's. */
  touched: string[];
}

export interface Selection {
  ids: Set<string>;
  /** Agents that changed and have no case to run. */
  unguarded: string[];
}

export function selectCases(
  agents: SelectableAgent[],
  cases: SelectableCase[],
  baseCases: ReadonlyMap<string, BaselineCase>,
  pr: Rules['pr'],
  project: Pick<ProjectFiles, 'aliases' | 'prefix'>,
): Selection {
  const ids = new Set(cases.filter(({ changed }) => changed).map(({ id }) => id));
  const unguarded: string[] = [];
  for (const agent of agents.filter(({ redefined, touched }) => redefined || touched.length > 0)) {
    const own = cases.filter((testCase) => testCase.agent === agent.name && (testCase.smoke || pr !== 'smoke'));
    const affected = agent.redefined
      ? own
      : findAffected(agent.touched.flatMap(project.aliases), own, baseCases, project.prefix);
    for (const { id } of affected) ids.add(id);
    if (!cases.some((testCase) => testCase.agent === agent.name && ids.has(testCase.id))) unguarded.push(agent.name);
  }
  return { ids, unguarded };
}

/** These are the paths that lead to one changed file. */
type Names = string[];

/** A case with `covers` runs for those files, or for a file that no case covers. The `covers` of the head and of the base both count. */
function findAffected(
  files: Names[],
  cases: SelectableCase[],
  baseCases: ReadonlyMap<string, BaselineCase>,
  prefix: string,
) {
  const atBase = cases.map(({ id }) => baseCases.get(id));
  const runsAtHead = findCovering(files, cases, prefix);
  const runsAtBase = findCovering(files, atBase, prefix);
  return cases.filter((_, index) => runsAtHead[index] || (atBase[index] && runsAtBase[index]));
}

function findCovering(files: Names[], cases: ({ covers?: string[] } | undefined)[], prefix: string): boolean[] {
  const covered = cases.map((testCase) => {
    const matches = testCase?.covers?.length ? createGlobMatcher(testCase.covers, prefix) : undefined;
    return matches && files.filter((names) => names.some(matches));
  });
  const coveredByAny = new Set(covered.flat());
  const hasUncovered = files.some((file) => !coveredByAny.has(file));
  return covered.map((own) => hasUncovered || own === undefined || own.length > 0);
}
