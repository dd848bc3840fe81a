import type { CheckResult } from '../core/attempt.ts';
import type { Case } from '../core/case.ts';
import type { Checker, CheckName, EndState, Evidence, Miss, Wanted } from './checks/check.ts';
import { contains, notContains } from './checks/contains.ts';
import { tokens, toolCalls, toolErrors } from './checks/counts.ts';
import { diff } from './checks/diff.ts';
import { equals } from './checks/equals.ts';
import { expected } from './checks/expected.ts';
import { file } from './checks/file.ts';
import { jsonSchema } from './checks/json-schema.ts';
import { number } from './checks/number.ts';
import { regex } from './checks/regex.ts';
import { run } from './checks/run.ts';
import type { Check } from './checks/schema.ts';
import { set } from './checks/set.ts';
import { toolCalled, toolNotCalled } from './checks/tool-called.ts';
import { toolOrder } from './checks/tool-order.ts';

/** The least of a transcript that a check needs. A report keeps the answer and the counts. */
type Reads = 'answer' | 'counts' | 'calls' | 'diff';

/** One requirement of a case, and what it has to see. */
export type CodeCheck = { criterion: string } & (
  | { reads: Reads; miss(evidence: Evidence): Miss | Promise<Miss> }
  | { reads: 'workspace'; miss(endState: EndState): Promise<Miss> }
);

type Binding<Name extends CheckName> = (wanted: Wanted<Name>, exact: boolean, criterion: string) => CodeCheck;

/** An agent that gave only typed output has that for its answer; otherwise `not_contains` would have nothing to read. */
function withAnswer(evidence: Evidence): Evidence {
  const { answer, output } = evidence.transcript;
  if (answer || output === undefined) return evidence;
  return { ...evidence, transcript: { ...evidence.transcript, answer: JSON.stringify(output) } };
}

const reading =
  <Name extends CheckName>(reads: Reads, checker: Checker<Name>): Binding<Name> =>
  (wanted, exact, criterion) => ({
    criterion,
    reads,
    miss: (evidence: Evidence) => checker(wanted, withAnswer(evidence), exact),
  });

const bindings: { [Name in CheckName]: Binding<Name> } = {
  contains: reading<'contains'>('answer', contains),
  not_contains: reading<'not_contains'>('answer', notContains),
  equals: reading<'equals'>('answer', equals),
  regex: reading<'regex'>('answer', regex),
  number: reading<'number'>('answer', number),
  set: reading<'set'>('answer', set),
  json_schema: reading<'json_schema'>('answer', jsonSchema),
  tool_called: reading<'tool_called'>('calls', toolCalled),
  tool_not_called: reading<'tool_not_called'>('calls', toolNotCalled),
  tool_order: reading<'tool_order'>('calls', toolOrder),
  tool_calls: reading<'tool_calls'>('counts', toolCalls),
  tool_errors: reading<'tool_errors'>('counts', toolErrors),
  tokens: reading<'tokens'>('counts', tokens),
  diff: reading<'diff'>('diff', diff),
  file: (wanted, exact, criterion) => ({ criterion, reads: 'workspace', miss: (end) => file(wanted, end, exact) }),
  run: (wanted, _, criterion) => ({ criterion, reads: 'workspace', miss: (end) => run(wanted, end) }),
};

/** The checks that `exact` changes. */
export const FOLDING: CheckName[] = ['contains', 'not_contains', 'equals', 'file'];

const written = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));

function bind<Name extends CheckName>(name: Name, check: Check): CodeCheck {
  const wanted = check[name] as Wanted<Name>;
  const exact = check.exact === true && FOLDING.includes(name);
  const criterion = name === 'json_schema' ? name : `${name}: ${written(wanted)}${exact ? ' (exact)' : ''}`;
  return bindings[name](wanted, exact, criterion);
}

/** A case's `expected` and `checks`, in the order written. */
export function codeChecks({ expected: wanted, checks }: Case): CodeCheck[] {
  const all = checks.flatMap((check) =>
    (Object.keys(check) as (keyof Check)[]).flatMap((name) => (name === 'exact' ? [] : bind(name, check))),
  );
  if (wanted === undefined) return all;
  return [
    { criterion: `expected: ${written(wanted)}`, reads: 'answer', miss: (seen) => expected(wanted, withAnswer(seen)) },
    ...all,
  ];
}

export const resultOf = (criterion: string, miss: Miss): CheckResult => ({
  criterion,
  pass: miss === undefined,
  reason: miss ?? '',
});
