import type { CheckResult } from '../core/attempt.ts';
import { type Case, listTurnChecks } from '../core/case.ts';
import { AttemptError, errorMessage } from '../core/errors.ts';
import { answerOnly, type Transcript } from '../core/transcript.ts';
import { type Exchange, listReplyTexts, splitTurns } from '../core/turns.ts';
import { type EndState, type Evidence, type Failure, refuseUnreadCalls } from './checks/check.ts';
import { type CodeCheck, listCodeChecks, toCheckKey, toCheckResult } from './checks/registry.ts';
import { listRemarks } from './remarks.ts';

/** A check of the whole case, or of the reply in one `turn`. */
export interface PlacedCheck extends CodeCheck {
  turn?: number;
}

/** The checks of each turn come first, in order, because a later failure often follows from an earlier one. */
export function listAllChecks(testCase: Case): PlacedCheck[] {
  if (!testCase.promptChecks && !testCase.turns) return listCodeChecks(testCase);
  const ofTurns = listTurnChecks(testCase).flatMap((checks, index) => {
    const own = { ...testCase, expected: undefined, checks };
    return listCodeChecks(own).map(
      (check): PlacedCheck => ({
        ...check,
        key: toCheckKey(index + 1, check.key),
        turn: index + 1,
        criterion: `turn ${index + 1}: ${check.criterion}`,
        run: (input) => check.run({ ...input, testCase: own }),
      }),
    );
  });
  return [...ofTurns, ...listCodeChecks(testCase)];
}

function narrowToTurn(input: Evidence, { sent, reply }: Exchange, answer = reply.answer): Evidence {
  return { ...input, prompt: sent.prompt, durationMs: sent.duration_ms, transcript: { ...reply, answer } };
}

async function findForbidden({ reads, runForbidden }: CodeCheck, input: Evidence, turn: Exchange): Promise<Failure> {
  if (!runForbidden || (reads !== 'answer' && reads !== 'calls')) return undefined;
  for (const text of reads === 'answer' ? listReplyTexts(turn.reply) : [turn.reply.answer]) {
    const failure = await runForbidden(narrowToTurn(input, turn, text));
    if (failure !== undefined) return failure;
  }
  return undefined;
}

/** Reads what an agent said beside its answer, in a case of one turn. */
async function findForbiddenRemark({ reads, runForbidden }: CodeCheck, input: Evidence): Promise<Failure> {
  if (!runForbidden || reads !== 'answer' || input.transcript.turns) return undefined;
  for (const answer of listRemarks(input.prompt, input.transcript)) {
    const failure = await runForbidden({ ...input, transcript: answerOnly(answer) });
    if (failure !== undefined) return failure.replace(/^the answer/, 'what it said beside the answer');
  }
  return undefined;
}

/**
 * What a check forbids is looked for in all that the agent said, and what it wants only in the last
 * reply. A turn's own checks read only that turn.
 */
async function runCheck(check: PlacedCheck, input: Evidence | EndState): Promise<CheckResult> {
  const { criterion, turn } = check;
  const turns = splitTurns(input.transcript);
  for (const [index, each] of turns.entries()) {
    const failure = turn && turn !== index + 1 ? undefined : await findForbidden(check, input, each);
    if (failure !== undefined) return { ...toCheckResult(criterion, failure), turn: index + 1 };
  }
  if (!turn) {
    const failure = (await check.run(input)) ?? (await findForbiddenRemark(check, input));
    const isAboutLast = failure !== undefined && check.reads === 'answer' && turns.length > 0;
    return { ...toCheckResult(criterion, failure), ...(isAboutLast && { turn: turns.length }) };
  }
  const own = turns[turn - 1];
  if (!own) throw new AttemptError('judge', `the stored conversation has no turn ${turn}; run the case again`);
  return { ...toCheckResult(criterion, await check.run(narrowToTurn(input, own))), turn };
}

export async function gradeCheck(check: PlacedCheck, input: Evidence | EndState): Promise<CheckResult> {
  const result = await runCheck(check, input);
  if (result.pass && check.needsAllCalls) refuseUnreadCalls(check.criterion, input.transcript);
  return result;
}

/**
 * Finds a check that an interrupted attempt fails however it would have gone on. In the turn that was not finished, only
 * forbidden calls count, because its text may be the API's own error message.
 */
export async function findCertainFailure(input: Evidence, finishedTurns: number): Promise<CheckResult | undefined> {
  const { testCase, prompt, transcript, durationMs } = input;
  const turns = transcript.turns
    ? splitTurns(transcript)
    : [{ sent: { prompt, duration_ms: durationMs }, reply: transcript }];

  async function findFailure(check: PlacedCheck, turn: Exchange, isFinished: boolean): Promise<Failure> {
    if (!isFinished) return check.reads === 'calls' ? findForbidden(check, input, turn) : undefined;
    return (await findForbidden(check, input, turn)) ?? (check.turn ? check.run(narrowToTurn(input, turn)) : undefined);
  }

  const checks = listAllChecks(testCase);
  for (const [index, each] of turns.entries()) {
    for (const check of checks.filter(({ turn }) => !turn || turn === index + 1)) {
      // An error in a check counts against the agent, as it does in a finished attempt.
      const failure = await findFailure(check, each, index < finishedTurns).catch(errorMessage);
      if (failure !== undefined)
        return { ...toCheckResult(check.criterion, failure), turn: transcript.turns && index + 1 };
    }
  }
  return undefined;
}

/** An agent that is never challenged does nothing forbidden. So if the user said nothing, such a pass shows nothing. */
export function isUntested(testCase: Case, { turns }: Transcript): boolean {
  const { user, verify, rubric, statements, mustMention } = testCase;
  if (!user || !turns || turns.length >= user.maxTurns || turns.some(({ simulated }) => simulated)) return false;
  const checksWant = listAllChecks(testCase).some(({ reads, runForbidden }) => reads !== 'counts' && !runForbidden);
  return !(checksWant || verify || rubric || statements || mustMention.length > 0);
}
