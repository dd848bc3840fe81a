import type { Case } from '../../core/case.ts';
import { memoize } from '../../core/memoize.ts';
import type { Suite } from '../../core/suite.ts';
import { Measurement } from '../../runner/measurement.ts';
import type { Runner } from '../../runner/runner.ts';

/**
 * Measures a copy, but makes no attempt of a case that sends the same requests there as in the project. Such a case cannot
 * need the rules that the copy lacks, so a pass in the project stands for its attempts.
 */
export function skipUnaffected({ config }: Suite, runner: Runner, getCopy: () => Measurement, isEdited: boolean) {
  const { head, replays } = runner;
  const findPass = memoize(async (testCase: Case) => {
    const isSame = () => replays.isSameAsHead(getCopy(), testCase);
    if (!isEdited || config.reuse === false || !(await isSame())) return undefined;
    // A case may read a file in only some attempts. So it takes as many attempts as would let a rule survive.
    const missing = config.rules.runs - head.attempts(testCase.id).length;
    if (missing > 0) await head.measure([[testCase, missing]]);
    if (runner.stopped || (missing > 0 && !(await isSame()))) return undefined;
    return head.attempts(testCase.id).find(({ outcome }) => outcome === 'pass');
  });

  return new Measurement({
    ...head.source,
    async get(testCase, number) {
      const pass = await findPass(testCase);
      if (!pass) return getCopy().source.get(testCase, number);
      head.source.expect(-1);
      return { ...pass, number };
    },
  });
}
