import type { CheckResult } from '../core/attempt.ts';
import { getWrittenId } from '../core/case.ts';
import { AttemptError, AttemptLost, errorMessage, RunStopped } from '../core/errors.ts';
import type { VerifierInput, VerifierResult } from '../core/user-code.ts';
import { withFunction } from '../system/host/runtime.ts';
import { clipMiddle, oneLine } from '../text/plain-text.ts';
import { isMapping } from '../text/values.ts';
import { shorten, showValue } from '../text/wording.ts';
import type { Evidence } from './checks/check.ts';

export interface VerifyRequest extends Evidence {
  attempt: number;
  signal: AbortSignal;
  callModule(file: string, argument: unknown): Promise<unknown>;
}

const isResult = (value: unknown): value is VerifierResult =>
  isMapping(value) &&
  typeof value.pass === 'boolean' &&
  (value.score === undefined || (typeof value.score === 'number' && value.score >= 0 && value.score <= 1)) &&
  typeof (value.note ?? '') === 'string';

export const verifyCriterion = (file: string): string => `verify: ${file}`;

/** Calls the user's verifier. A broken one is an error of grading, so it neither passes nor blames the agent. */
export async function verify(file: string, request: VerifyRequest, workspace?: string): Promise<CheckResult> {
  const { testCase, prompt, transcript, attempt, signal, callModule } = request;
  const caseId = getWrittenId(testCase);
  const input: VerifierInput = {
    ...transcript,
    prompt,
    caseId,
    attempt,
    workspace,
    with: testCase.verifyOptions?.with,
  };
  const result = await callModule(withFunction(file, 'verify'), input).catch((error) => {
    const isProviderFailure = error instanceof RunStopped || (error instanceof AttemptError && error.source === 'api');
    if (error instanceof AttemptLost || isProviderFailure) throw error;
    signal.throwIfAborted();
    throw new AttemptError('judge', `the verifier ${clipMiddle(oneLine(errorMessage(error)), 300)}`);
  });
  if (!isResult(result)) {
    const contract = '{ pass: true or false, score?: 0 to 1, note?: text }';
    throw new AttemptError('judge', `the verifier ${file} returned ${showValue(result)}, not ${contract}`);
  }
  const { pass, score = Number(pass), note } = result;
  const reason = shorten(note ?? '', 1000) || (pass ? '' : 'the verifier failed it, with no note');
  return { criterion: verifyCriterion(file), pass, score, reason };
}
