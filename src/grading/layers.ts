import type { Case } from '../suite/suite.ts';
import { type CodeCheck, codeChecks } from './code-checks.ts';
import type { CheckResult, Grade, Judgement } from './grade-result.ts';
import { needsJudge } from './needs.ts';

/** How each layer gets its results: from a live attempt, or from a stored one. */
interface Layers {
  check(check: CodeCheck): Promise<CheckResult>;
  verify(file: string): Promise<CheckResult>;
  judge(): Promise<Judgement>;
}

export const FINISHES = 'the agent finishes';

export const gradeOf = (checks: CheckResult[], score: number, missed?: CheckResult): Grade => ({
  pass: !missed,
  score,
  criterion: missed?.criterion ?? '',
  reason: missed?.reason ?? '',
  checks,
});

/**
 * Checks, then the verifier, then the judge, each only if all before it passed.
 * The score is that of the case's last layer, and 0 when that layer was not reached.
 */
export async function gradeInLayers(testCase: Case, cutShort: string | undefined, layers: Layers): Promise<Grade> {
  if (cutShort) {
    const missed = { criterion: FINISHES, pass: false, reason: `it stopped early: ${cutShort}` };
    return gradeOf([missed], 0, missed);
  }
  const checks: CheckResult[] = [];
  for (const check of codeChecks(testCase)) checks.push(await layers.check(check));
  let missed = checks.find(({ pass }) => !pass);
  let score = testCase.verify ? 0 : checks.filter(({ pass }) => pass).length / checks.length;

  if (testCase.verify && !missed) {
    const verified = await layers.verify(testCase.verify);
    checks.push(verified);
    missed = verified.pass ? undefined : verified;
    score = verified.score ?? Number(verified.pass);
  }
  if (!needsJudge(testCase)) return gradeOf(checks, score, missed);
  if (missed) return gradeOf(checks, 0, missed);
  const judgement = await layers.judge();
  return { ...gradeOf(checks, judgement.score, judgement.missed), judgement };
}
