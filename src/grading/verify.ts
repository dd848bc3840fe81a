import { AttemptError, AttemptLost } from '../agents/agent.ts';
import type { Transcript } from '../agents/transcript.ts';
import { messageOf } from '../suite/problems.ts';
import type { Evidence } from './checks/check.ts';
import type { CheckResult } from './grade-result.ts';
import { isRecord } from './subset.ts';
import { brief, shown } from './text.ts';

/** What a `verify` module's default export is given. */
export interface VerifierInput extends Transcript {
  prompt: string;
  caseId: string;
  /** The attempt's folder. Absent in a regrade, when it is gone. */
  workspace?: string;
}

export interface VerifierResult {
  pass: boolean;
  /** From 0 to 1. Default: 1 for a pass, 0 for a fail. */
  score?: number;
  note?: string;
}

export type CallModule = (file: string, argument: unknown) => Promise<unknown>;

const isResult = (value: unknown): value is VerifierResult =>
  isRecord(value) &&
  typeof value.pass === 'boolean' &&
  (value.score === undefined || (typeof value.score === 'number' && value.score >= 0 && value.score <= 1)) &&
  typeof (value.note ?? '') === 'string';

export const verifyCriterion = (file: string): string => `verify: ${file}`;

export async function verify(
  file: string,
  { testCase, prompt, transcript }: Evidence,
  { callModule, signal, workspace }: { callModule: CallModule; signal: AbortSignal; workspace?: string },
): Promise<CheckResult> {
  const input: VerifierInput = { ...transcript, prompt, caseId: testCase.holdout?.id ?? testCase.id, workspace };
  const result = await callModule(file, input).catch((error: unknown) => {
    signal.throwIfAborted();
    if (error instanceof AttemptLost) throw error;
    throw new AttemptError('judge', `the verifier ${file} failed: ${brief(messageOf(error), 300)}`);
  });
  if (!isResult(result)) {
    const contract = '{ pass: true or false, score?: 0 to 1, note?: text }';
    throw new AttemptError('judge', `the verifier ${file} returned ${shown(result)}, not ${contract}`);
  }
  const { pass, score = Number(pass), note } = result;
  const reason = brief(note ?? '', 1000) || (pass ? '' : 'the verifier failed it, with no note');
  return { criterion: verifyCriterion(file), pass, score, reason };
}
