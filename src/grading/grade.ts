import type { CheckResult, Grade, Judgement } from '../core/attempt.ts';
import { type Case, listCheckItems, needsJudge } from '../core/case.ts';
import { AttemptError } from '../core/errors.ts';
import type { GradingStage } from '../core/tally.ts';
import { answerOnly, describeStop, stoppedByHook, type Transcript } from '../core/transcript.ts';
import type { EndState } from './checks/check.ts';
import { gradeCheck, isUntested, listAllChecks, type PlacedCheck } from './conversation.ts';
import { askJudge, type JudgeRequest } from './judge/ask.ts';
import { type VerifyRequest, verify } from './verify.ts';

/** How each layer gets its results: from a live attempt, or from a stored one. */
interface Layers {
  check(check: PlacedCheck): Promise<CheckResult>;
  verify(file: string): Promise<CheckResult>;
  judge(): Promise<Judgement>;
}

export const finishesCriterion = 'the agent finishes';

export const buildGrade = (checks: CheckResult[], score: number, failed?: CheckResult): Grade => ({
  pass: !failed,
  score,
  criterion: failed?.criterion ?? '',
  reason: failed?.reason ?? '',
  turn: failed?.turn,
  checks,
});

/**
 * Runs the checks, then the verifier, then the judge. Each layer runs only if all before it passed.
 * The score is that of the case's last layer, and 0 when that layer was not reached.
 */
async function runLayers(testCase: Case, cutShort: string | undefined, layers: Layers): Promise<Grade> {
  if (cutShort) {
    const failed = { criterion: finishesCriterion, pass: false, reason: `it stopped early: ${cutShort}` };
    return buildGrade([failed], 0, failed);
  }
  const checks: CheckResult[] = [];
  for (const check of listAllChecks(testCase)) checks.push(await layers.check(check));
  let failed = checks.find(({ pass }) => !pass);
  let score = testCase.verify ? 0 : checks.filter(({ pass }) => pass).length / checks.length;

  if (testCase.verify && !failed) {
    const verified = await layers.verify(testCase.verify);
    checks.push(verified);
    failed = verified.pass ? undefined : verified;
    score = verified.score ?? Number(verified.pass);
  }
  if (!needsJudge(testCase)) return buildGrade(checks, score, failed);
  if (failed) return buildGrade(checks, 0, failed);
  const judgement = await layers.judge();
  return { ...buildGrade(checks, judgement.score, judgement.missed), judgement };
}

/** A case may want a hook to end its last turn. After an earlier turn, the rest of the case would be untested. */
const isWantedStop = (testCase: Case, { cut_short, turns }: Transcript) =>
  cut_short === stoppedByHook &&
  (turns?.length ?? 1) > (testCase.turns?.length ?? 0) &&
  listCheckItems(testCase).some((item) => 'hook_blocked' in item);

/** Grades a live or a stored attempt. */
export async function gradeInLayers(testCase: Case, transcript: Transcript, layers: Layers): Promise<Grade> {
  const stop = isWantedStop(testCase, transcript) ? undefined : describeStop(transcript);
  const graded = await runLayers(testCase, stop, layers);
  if (!graded.pass || !isUntested(testCase, transcript)) return graded;
  const { judgement } = graded;
  const paid = judgement && { ...answerOnly(''), usage: judgement.usage, usd: judgement.usd, model: judgement.model };
  const message = 'the simulated user ended at once, and the case only forbids things, so nothing was tested';
  throw new AttemptError('user', message, paid);
}

/** Grades one attempt. When it cannot, the `AttemptError` carries the judge's transcript, if the judge was paid. */
export const grade = (request: VerifyRequest & JudgeRequest & EndState): Promise<Grade> =>
  gradeInLayers(request.testCase, request.transcript, {
    check: (check) => inStage('checks', async () => gradeCheck(check, request)),
    verify: (file) => inStage('checks', async () => verify(file, request, await request.workspace.path())),
    judge: () => inStage('judge', () => askJudge(request)),
  });

async function inStage<T>(stage: GradingStage, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof AttemptError) error.stage = stage;
    throw error;
  }
}
