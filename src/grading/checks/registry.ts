import { stripVTControlCharacters } from 'node:util';
import Type from 'typebox';
import type { CheckResult } from '../../core/attempt.ts';
import { type Case, type Check, needsJudge } from '../../core/case.ts';
import type { Transcript } from '../../core/transcript.ts';
import { closed, flag } from '../../documents/schema/builders.ts';
import { digest } from '../../system/files/digest.ts';
import type { Assumption, CaseContext, CheckProblem, CheckType, EndState, Evidence, Failure, Reads } from './check.ts';
import { checksNothing, isEmptyValue } from './check.ts';
import {
  commandNotRanCheck,
  commandRanCheck,
  delegatedToCheck,
  hookBlockedCheck,
  skillNotUsedCheck,
  skillUsedCheck,
} from './coding.ts';
import { latencyCheck, tokensCheck, toolCallsCheck, toolErrorsCheck } from './counts.ts';
import {
  containsAnyCheck,
  containsCheck,
  equalsCheck,
  notContainsCheck,
  notRegexCheck,
  regexCheck,
  setCheck,
} from './text.ts';
import { toolCalledCheck, toolNotCalledCheck, toolOrderCheck } from './tool-calls.ts';
import { expectedCheck, jsonSchemaCheck, numberCheck, stateCheck } from './values.ts';
import { diffCheck, fileCheck, runCheck } from './workspace.ts';

/** By the key that a case gives under `checks`. */
export const checkTypes: Record<string, CheckType> = {
  contains: containsCheck,
  contains_any: containsAnyCheck,
  not_contains: notContainsCheck,
  equals: equalsCheck,
  regex: regexCheck,
  not_regex: notRegexCheck,
  number: numberCheck,
  set: setCheck,
  json_schema: jsonSchemaCheck,
  tool_called: toolCalledCheck,
  tool_not_called: toolNotCalledCheck,
  tool_order: toolOrderCheck,
  skill_used: skillUsedCheck,
  skill_not_used: skillNotUsedCheck,
  delegated_to: delegatedToCheck,
  hook_blocked: hookBlockedCheck,
  command_ran: commandRanCheck,
  command_not_ran: commandNotRanCheck,
  tool_calls: toolCallsCheck,
  tool_errors: toolErrorsCheck,
  tokens: tokensCheck,
  latency: latencyCheck,
  state: stateCheck,
  file: fileCheck,
  diff: diffCheck,
  run: runCheck,
};

/** One item of a case's `checks`. Every check that the item names must pass. */
export const checkSchema = closed({
  ...Object.fromEntries(Object.entries(checkTypes).map(([name, { schema }]) => [name, Type.Optional(schema)])),
  exact: flag(
    'Set it to `true` beside `contains`, `contains_any`, `not_contains`, `equals` or `file`, to compare the text without normalizing it.',
  ),
});

/** The checks that an item names, in the order written. */
export const listChecks = (item: Check): { name: string; type: CheckType; config: unknown }[] =>
  Object.keys(item)
    .filter((name) => checkTypes[name])
    .map((name) => ({ name, type: checkTypes[name] as CheckType, config: item[name] }));

/** One requirement of a case, ready to run. */
export interface CodeCheck {
  /** Baselines store this digest, so what it covers must not change. */
  key: string;
  criterion: string;
  reads: Reads;
  /** Only a check that reads the workspace needs an `EndState`. */
  run(input: Evidence | EndState): Failure | Promise<Failure>;
  /** Runs only the part that forbids something. Absent when the check forbids nothing. */
  runForbidden?: CodeCheck['run'];
  needsAllCalls?: true;
  assumes(transcript: Transcript, testCase: Case): Assumption[];
}

/**
 * Returns the transcript with the answer as a reader sees it. An agent that gave only structured output has that as its
 * answer. Otherwise `not_contains` would have nothing to read.
 */
export function withAnswer(transcript: Transcript, keepColors: boolean): Transcript {
  const { output } = transcript;
  let answer = transcript.answer || (JSON.stringify(output) ?? '');
  if (typeof output === 'string' && answer === JSON.stringify(output)) answer = output;
  return { ...transcript, answer: keepColors ? answer : stripVTControlCharacters(answer) };
}

export const toCheckKey = (...parts: unknown[]): string => digest(parts).slice(0, 8);

function bindCheck(name: string, type: CheckType, config: unknown, wantsExact: boolean): CodeCheck {
  const exact = wantsExact && type.usesExact === true;
  const json = JSON.stringify(config);
  const written = typeof config === 'string' ? config : json;
  const keepColors = exact || /\\(?:u001b|x1b|033)/i.test(json);
  const forbidden = type.forbids?.(config);
  const bind = (part: unknown) => (input: Evidence) =>
    type.run(part, { exact, ...(input as EndState), transcript: withAnswer(input.transcript, keepColors) });
  return {
    key: toCheckKey(name, config, exact),
    criterion: type.criterion ?? `${name}: ${written}${exact ? ' (exact)' : ''}`,
    reads: type.reads,
    run: bind(config),
    runForbidden: forbidden === undefined ? undefined : bind(forbidden),
    needsAllCalls: type.needsAllCalls,
    assumes: (transcript, testCase) => type.assumes?.(config, transcript, testCase) ?? [],
  };
}

/** A case's `expected` and `checks`, in the order written. */
export const listCodeChecks = ({ expected, checks }: Case): CodeCheck[] => [
  ...(expected === undefined ? [] : [bindCheck('expected', expectedCheck, expected, false)]),
  ...checks.flatMap((item) =>
    listChecks(item).map(({ name, type, config }) => bindCheck(name, type, config, item.exact === true)),
  ),
];

const hasCheckThatReads = ({ checks }: Case, reads: Reads) =>
  checks.some((item) => Object.keys(item).some((name) => checkTypes[name]?.reads === reads));

/** Whether grading waits for something outside this process. If not, it needs no time limit. */
export const needsTimeLimit = (testCase: Case): boolean =>
  testCase.verify !== undefined || needsJudge(testCase) || hasCheckThatReads(testCase, 'workspace');

/** Whether anything that grades the case reads the workspace's diff. */
export const needsDiff = (testCase: Case): boolean =>
  hasCheckThatReads(testCase, 'diff') ||
  (testCase.verify !== undefined && testCase.workspace !== undefined) ||
  (needsJudge(testCase) && testCase.judgeReads !== 'answer') ||
  (testCase.unacceptable.length > 0 && testCase.workspace !== undefined);

export const toCheckResult = (criterion: string, failure: Failure): CheckResult => ({
  criterion,
  pass: failure === undefined,
  reason: failure ?? '',
});

const validateValue = async (type: CheckType, config: unknown, exact: boolean, context?: CaseContext) => [
  ...((await type.validate?.(config, exact)) ?? []),
  ...((context && type.validateInCase?.(config, context)) ?? []),
];

export const validateExpected = (expected: unknown, context: CaseContext): Promise<CheckProblem[]> =>
  validateValue(expectedCheck, expected, false, context);

/** What is wrong with an item of `checks` that follows the schema. The files that it names must be loaded first. */
export async function validateCheck(item: Check, context?: CaseContext): Promise<CheckProblem[]> {
  const checks = listChecks(item);
  if (checks.length === 0)
    return [{ message: 'this item names no check', fix: 'add one, such as `contains`, or remove it' }];

  const problems: CheckProblem[] = [];
  if (item.exact && !checks.some(({ type }) => type.usesExact)) {
    const names = Object.keys(checkTypes).filter((name) => checkTypes[name]?.usesExact);
    problems.push({
      message: '`exact` has no effect here',
      fix: `put it in the same item as one of ${names.join(', ')}`,
    });
  }
  for (const { name, type, config } of checks) {
    if (isEmptyValue(config)) problems.push(checksNothing(name, config));
    else problems.push(...(await validateValue(type, config, item.exact === true, context)));
  }
  return problems;
}
