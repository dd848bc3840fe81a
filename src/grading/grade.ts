import type { CheckResult, Grade, Judgement } from '../core/attempt.ts';
import { type Case, listCheckItems, needsJudge } from '../core/case.ts';
import { AttemptError } from '../core/errors.ts';
import type { GradingStage } from '../core/tally.ts';
import { answerOnly, describeStop, stoppedByHook, type Transcript } from '../core/transcript.ts';
import { listAssumptions } from './assumptions.ts';
import type { EndState } from './checks/check.ts';
import { toCheckKey } from './checks/registry.ts';
import { gradeCheck, isUntested, listAllChecks, type PlacedCheck } from './conversation.ts';
import { askJudge, type JudgeRequest } from './judge/ask.ts';
import { type VerifyRequest, verify } from './verify.ts';

/** How each layer gets its results: from a live attempt, or from a stored one. */
interface Layers {
  check(check: PlacedCheck): Promise<CheckResult>;
  verify(file: string): Promise<CheckResult>;
  judge(): Promise<Judgement>;
  /** The later layers run after a failed check too, so that they are guarded in a case that already fails. */
  gradesAll?: boolean;
}

export const finishesCriterion = 'the agent finishes';

const [finishesKey, verifyKey] = [toCheckKey('finishes'), toCheckKey('verify')];

export const buildGrade = (checks: CheckResult[], score: number, failed?: CheckResult): Grade => ({
  pass: !failed,
  score,
  criterion: failed?.criterion ?? '',
  reason: failed?.reason ?? '',
  turn: failed?.turn,
  checks,
});

/**
 * Runs the checks, then the verifier, then the judge. A layer runs only if all before it passed, or with `gradesAll`.
 * The score is that of the case's last layer, and 0 when an earlier one failed.
 */
async function runLayers(testCase: Case, cutShort: string | undefined, layers: Layers): Promise<Grade> {
  const finishes = { key: finishesKey, criterion: finishesCriterion, pass: !cutShort, reason: '' };
  if (cutShort) {
    const failed = { ...finishes, reason: `it stopped early: ${cutShort}` };
    return buildGrade([failed], 0, failed);
  }
  const checks: CheckResult[] = [];
  for (const check of listAllChecks(testCase)) checks.push({ ...(await layers.check(check)), key: check.key });
  let failed = checks.find(({ pass }) => !pass);
  let score = testCase.verify ? 0 : checks.filter(({ pass }) => pass).length / checks.length;

  const { verify: file } = testCase;
  const verified = file && (await runLater(() => layers.verify(file), failed, layers));
  if (verified) {
    checks.push({ ...verified, key: verifyKey });
    score = failed ? 0 : (verified.score ?? Number(verified.pass));
    failed ??= verified.pass ? undefined : verified;
  }
  const assumptions = [finishes];
  if (!needsJudge(testCase)) return { ...buildGrade(checks, score, failed), assumptions };
  const judgement = await runLater(layers.judge, failed, layers);
  return {
    ...buildGrade(checks, failed ? 0 : (judgement?.score ?? 0), failed ?? judgement?.missed),
    assumptions,
    judgement,
  };
}

/** An error in a later layer must not wash out a check that has already failed. */
async function runLater<T>(layer: () => Promise<T>, failed: CheckResult | undefined, { gradesAll }: Layers) {
  if (!failed) return layer();
  if (!gradesAll) return undefined;
  return layer().catch((error) => {
    if (!(error instanceof AttemptError)) throw error;
    return undefined;
  });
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
  graded.assumptions?.push(...(await listAssumptions(testCase, transcript, graded)));
  if (!graded.pass || !isUntested(testCase, transcript)) return graded;
  const { judgement } = graded;
  const paid = judgement && { ...answerOnly(''), usage: judgement.usage, usd: judgement.usd, model: judgement.model };
  const message = 'the simulated user ended at once, and the case only forbids things, so nothing was tested';
  throw new AttemptError('user', message, paid);
}

/** Grades one attempt. When it cannot, the `AttemptError` carries the judge's transcript, if the judge was paid. */
export const grade = (request: VerifyRequest & JudgeRequest & EndState & Pick<Layers, 'gradesAll'>): Promise<Grade> =>
  gradeInLayers(request.testCase, request.transcript, {
    check: (check) => inStage('checks', async () => gradeCheck(check, request)),
    verify: (file) => inStage('checks', async () => verify(file, request, await request.workspace.path())),
    judge: () => inStage('judge', () => askJudge(request)),
    gradesAll: request.gradesAll,
  });

async function inStage<T>(stage: GradingStage, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof AttemptError) error.stage = stage;
    throw error;
  }
}
