import type { BaselineCase } from '../core/baseline.ts';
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
  namesOf: (file: string) => Names[],
): Selection {
  const ids = new Set(cases.filter(({ changed }) => changed).map(({ id }) => id));
  const unguarded: string[] = [];
  for (const agent of agents.filter(({ redefined, touched }) => redefined || touched.length > 0)) {
    const own = cases.filter((testCase) => testCase.agent === agent.name && (testCase.smoke || pr !== 'smoke'));
    const affected = agent.redefined ? own : affectedBy(agent.touched.flatMap(namesOf), own, baseCases);
    for (const { id } of affected) ids.add(id);
    if (!cases.some((testCase) => testCase.agent === agent.name && ids.has(testCase.id))) unguarded.push(agent.name);
  }
  return { ids, unguarded };
}

/** A changed file, by each path that leads to it. */
type Names = string[];

/** A case with `covers` runs for those files, or for a file that no case covers: at the head, or at the base. */
function affectedBy(files: Names[], cases: SelectableCase[], baseCases: ReadonlyMap<string, BaselineCase>) {
  const atBase = cases.map(({ id }) => baseCases.get(id));
  const runsAtHead = coverage(files, cases);
  const runsAtBase = coverage(files, atBase);
  return cases.filter((_, index) => runsAtHead[index] || (atBase[index] && runsAtBase[index]));
}

function coverage(files: Names[], cases: ({ covers?: string[] } | undefined)[]): boolean[] {
  const covered = cases.map((testCase) => {
    const matches = testCase?.covers?.length ? createGlobMatcher(testCase.covers) : undefined;
    return matches && files.filter((names) => names.some(matches));
  });
  const coveredByAny = new Set(covered.flat());
  const stray = files.some((file) => !coveredByAny.has(file));
  return covered.map((own) => stray || own === undefined || own.length > 0);
}
