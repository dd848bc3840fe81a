// A rename is followed only where nothing else could explain the change. Anything else stays a removal or an edit.

import type { CaseFacts, SuiteFacts } from '../baseline/differences.ts';
import type { Baseline, Edit, Weakening } from '../core/baseline.ts';
import { type Case, getWrittenId, needsJudge } from '../core/case.ts';
import type { Suite } from '../core/suite.ts';
import { readProjectFile } from '../system/files/read.ts';
import { isCodeFile } from '../system/imports/follow.ts';
import { showEdit } from '../text/edits.ts';
import { fingerprintCase } from './fingerprints.ts';
import { listVerifierFiles } from './harness/graders.ts';

/** Each map gives the earlier name for a new one. */
export type Renames = Record<'agents' | 'cases' | 'categories', Map<string, string>>;

type Earlier = Pick<SuiteFacts, 'cases' | 'policy'>;

/** Returns the case as it would be under its agent's earlier name. */
export function withAgent(testCase: Case, agent: string | undefined): Case {
  if (agent === undefined) return testCase;
  const renamed = { ...testCase, agent };
  return { ...renamed, fingerprint: fingerprintCase(renamed, testCase.contents) };
}

/** A new agent is a renamed one if it has a case of an agent that is gone. */
function findRenamedAgents(was: Earlier, now: SuiteFacts, cases: Case[]): Map<string, string> {
  const gone = Object.keys(was.policy.agents).filter((name) => !Object.hasOwn(now.policy.agents, name));
  const known = new Set([...was.cases.values()].map(({ fingerprint }) => fingerprint));
  const renamed = new Map<string, string>();
  for (const testCase of cases) {
    if (renamed.has(testCase.agent) || Object.hasOwn(was.policy.agents, testCase.agent)) continue;
    const earlier = gone.find((name) => known.has(withAgent(testCase, name).fingerprint));
    if (earlier !== undefined) renamed.set(testCase.agent, earlier);
  }
  return renamed;
}

/** A new case is a renamed one if it has the fingerprint of a case that is gone. Each is used once. */
function findRenamedCases(was: Earlier, now: SuiteFacts, cases: Case[], agents: Renames['agents']) {
  const gone = new Map<string, [id: string, facts: CaseFacts][]>();
  for (const [id, facts] of was.cases) {
    if (!now.cases.has(id)) gone.set(facts.fingerprint, [...(gone.get(facts.fingerprint) ?? []), [id, facts]]);
  }
  const renamed = new Map<string, string>();
  for (const testCase of cases.filter(({ id }) => !was.cases.has(id))) {
    const twins = gone.get(withAgent(testCase, agents.get(testCase.agent)).fingerprint) ?? [];
    const at = twins.findIndex(([, { category }]) => category === testCase.category);
    for (const [id] of twins.splice(Math.max(at, 0), 1)) renamed.set(testCase.id, id);
  }
  return renamed;
}

/** A new category is a renamed one if its earlier cases are all that remain of one category. */
function findRenamedCategories(was: Earlier, cases: Case[], ids: Renames['cases']): Map<string, string> {
  const earlier = new Set([...was.cases.values()].map(({ category }) => category));
  const pairs = cases.map(({ id, category }) => [category, was.cases.get(ids.get(id) ?? id)?.category] as const);
  const renamed = new Map<string, string>();
  for (const [now, before] of new Map(pairs.filter(([now, before]) => before && !earlier.has(now)))) {
    const isWhole = pairs.every((pair) => pair[1] === undefined || (pair[0] === now) === (pair[1] === before));
    if (before && isWhole && !pairs.some(([name]) => name === before)) renamed.set(now, before);
  }
  return renamed;
}

/** `cases` are those that `now` describes. */
export function findRenames(was: Earlier, now: SuiteFacts, cases: Case[]): Renames {
  const agents = findRenamedAgents(was, now, cases);
  const ids = findRenamedCases(was, now, cases, agents);
  return { agents, cases: ids, categories: findRenamedCategories(was, cases, ids) };
}

/** Gives each entry its new name, or its new names. An entry that already has that name stays. */
function renameKeys<T>(entries: Iterable<[string, T]>, names: Map<string, string>): Map<string, T> {
  const before = new Map(entries);
  const after = new Map(before);
  for (const was of names.values()) after.delete(was);
  for (const [now, was] of names) {
    const entry = before.get(now) ?? before.get(was);
    if (entry !== undefined) after.set(now, entry);
  }
  return after;
}

export const renameRecord = <T>(record: Record<string, T>, names: Map<string, string>): Record<string, T> =>
  Object.fromEntries(renameKeys(Object.entries(record), names));

export function renameFacts(facts: SuiteFacts, { agents, cases, categories }: Renames): SuiteFacts {
  const { written } = facts.policy;
  const newNames = new Map([...categories].map(([now, was]) => [was, now]));
  const renamed = [...renameKeys(facts.cases, cases)].map(([id, each]): [string, CaseFacts] => [
    id,
    { ...each, category: newNames.get(each.category) ?? each.category },
  ]);
  const renameBars = <T extends typeof written.bars>(bars: T) =>
    bars && { ...bars, categories: renameRecord(bars.categories, categories) };
  const policy = {
    ...facts.policy,
    bars: renameBars(facts.policy.bars),
    agents: renameRecord(facts.policy.agents, agents),
    written: { ...written, bars: renameBars(written.bars), agents: renameRecord(written.agents, agents) },
  };
  return { ...facts, policy, cases: new Map(renamed), harnesses: renameRecord(facts.harnesses ?? {}, agents) };
}

/** A waiver lasts beyond its pull request, so it follows its case. */
export function renameLines(baseline: Baseline, { cases }: Renames): Baseline {
  if (cases.size === 0) return baseline;
  const newIds = new Map([...cases].map(([now, was]) => [was, now]));
  const follow = (each: Weakening) =>
    each.kind === 'waiver' ? { ...each, subject: newIds.get(each.subject) ?? each.subject } : each;
  const approvals = baseline.approvals.map((approval) => ({ ...approval, accepted: approval.accepted.map(follow) }));
  return { ...baseline, cases: renameRecord(baseline.cases, cases), approvals };
}

/** A verifier or a judge that reads the id may grade a case differently under another one. */
export function findIdEdit(
  { root, project, judgeFiles }: Suite,
  testCase: Case,
  was: string | undefined,
): Edit | undefined {
  const id = getWrittenId(testCase);
  if (was === undefined || was === id || was.startsWith(`${id}@`)) return undefined;
  const { verify } = testCase;
  const files = [...(verify ? listVerifierFiles(project, verify) : []), ...(needsJudge(testCase) ? judgeFiles : [])];
  const readsId = files.some((file) => isCodeFile(file) && /case_?id/i.test(readProjectFile(root, file)));
  return readsId ? showEdit('id', was, id) : undefined;
}
