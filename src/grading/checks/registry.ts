import { stripVTControlCharacters } from 'node:util';
import Type from 'typebox';
import type { CheckResult } from '../../core/attempt.ts';
import { type Case, type Check, needsJudge } from '../../core/case.ts';
import type { Transcript } from '../../core/transcript.ts';
import { closed, flag } from '../../documents/schema/builders.ts';
import type { CheckType, EndState, Evidence, Failure, Reads } from './check.ts';
import { commandNotRanCheck, commandRanCheck } from './commands.ts';
import { delegatedToCheck, hookBlockedCheck, skillNotUsedCheck, skillUsedCheck } from './components.ts';
import { containsAnyCheck, containsCheck, notContainsCheck } from './contains.ts';
import { tokensCheck, toolCallsCheck, toolErrorsCheck } from './counts.ts';
import { diffCheck } from './diff.ts';
import { equalsCheck } from './equals.ts';
import { expectedCheck } from './expected.ts';
import { fileCheck } from './file.ts';
import { jsonSchemaCheck } from './json-schema.ts';
import { latencyCheck } from './latency.ts';
import { numberCheck } from './number.ts';
import { notRegexCheck, regexCheck, setCheck } from './patterns.ts';
import { runCheck } from './run.ts';
import { stateCheck } from './state.ts';
import { toolCalledCheck, toolNotCalledCheck, toolOrderCheck } from './tool-calls.ts';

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
  criterion: string;
  reads: Reads;
  /** Only a check that reads the workspace needs an `EndState`. */
  run(input: Evidence | EndState): Failure | Promise<Failure>;
  /** Runs only the part that forbids something. Absent when the check forbids nothing. */
  runForbidden?: CodeCheck['run'];
}

/**
 * Returns the transcript with the answer as a reader sees it. An agent that gave only structured output has that as its
 * answer. Otherwise `not_contains` would have nothing to read.
 */
function withAnswer(transcript: Transcript, keepColors: boolean): Transcript {
  const { output } = transcript;
  let answer = transcript.answer || (JSON.stringify(output) ?? '');
  if (typeof output === 'string' && answer === JSON.stringify(output)) answer = output;
  return { ...transcript, answer: keepColors ? answer : stripVTControlCharacters(answer) };
}

function bindCheck(name: string, type: CheckType, config: unknown, wantsExact: boolean): CodeCheck {
  const exact = wantsExact && type.usesExact === true;
  const json = JSON.stringify(config);
  const written = typeof config === 'string' ? config : json;
  const keepColors = exact || /\\(?:u001b|x1b|033)/i.test(json);
  const forbidden = type.forbids?.(config);
  const bind = (part: unknown) => (input: Evidence) =>
    type.run(part, { exact, ...(input as EndState), transcript: withAnswer(input.transcript, keepColors) });
  return {
    criterion: type.criterion ?? `${name}: ${written}${exact ? ' (exact)' : ''}`,
    reads: type.reads,
    run: bind(config),
    runForbidden: forbidden === undefined ? undefined : bind(forbidden),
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
  (needsJudge(testCase) && testCase.judgeReads !== 'answer');

export const toCheckResult = (criterion: string, failure: Failure): CheckResult => ({
  criterion,
  pass: failure === undefined,
  reason: failure ?? '',
});
