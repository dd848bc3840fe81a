import { type Case, needsJudge } from '../core/case.ts';
import { AttemptError, type Problem } from '../core/errors.ts';
import { answerOnly } from '../core/transcript.ts';
import { showValue } from '../text/wording.ts';
import type { Evidence } from './checks/check.ts';
import type { CodeCheck } from './checks/registry.ts';
import { listAllChecks } from './conversation.ts';

/** Returns the first check that rejects the answer, with its reason. */
export async function findRejection(testCase: Case, checks: CodeCheck[], answer: string): Promise<string | undefined> {
  const evidence: Evidence = { testCase, prompt: '', transcript: answerOnly(answer), durationMs: 0 };
  for (const check of checks) {
    try {
      const failure = check.reads === 'workspace' ? 'it needs a workspace' : await check.run(evidence);
      if (failure) return `\`${check.criterion}\`: ${failure}`;
    } catch (error) {
      if (!(error instanceof AttemptError)) throw error;
      return `\`${check.criterion}\`: ${error.message}`;
    }
  }
  return undefined;
}

/** Tries each case's sample answers on its answer checks, and an empty answer on all its code checks. */
export async function proveSamples(cases: Case[]): Promise<{ problems: Problem[]; warnings: Problem[] }> {
  const problems: Problem[] = [];
  const warnings: Problem[] = [];
  for (const testCase of cases) {
    const { id, source, samples, verify } = testCase;
    const checks = listAllChecks(testCase);
    const onAnswer = checks.filter(({ reads, turn }) => reads === 'answer' && !turn);
    for (const answer of samples.good) {
      const why = await findRejection(testCase, onAnswer, answer);
      if (!why) continue;
      const message = `case ${id}: the good sample ${showValue(answer)} is rejected by ${why}`;
      problems.push({ ...source, message, fix: 'loosen the check, or correct the sample' });
    }
    for (const answer of samples.bad) {
      if (await findRejection(testCase, onAnswer, answer)) continue;
      const message = `case ${id}: the bad sample ${showValue(answer)} passes every check on the answer`;
      problems.push({ ...source, message, fix: 'add a check that rejects it, or remove the sample' });
    }
    if (!verify && !needsJudge(testCase) && !(await findRejection(testCase, checks, ''))) {
      const message = `case ${id}: an empty answer passes`;
      warnings.push({ ...source, message, fix: 'add a check on what a right answer contains, such as `contains`' });
    }
  }
  return { problems, warnings };
}
