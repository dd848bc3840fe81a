import type { Attempt } from '../core/attempt.ts';
import { reasonWithFix } from '../core/reason.ts';
import { addReasons, type Decision } from './decision.ts';

interface CaseAttempts {
  testCase: { id: string };
  attempts: Attempt[];
  baseAttempts?: Attempt[] | undefined;
}

const loaded = ({ not_loaded }: Attempt) => not_loaded === undefined;

/**
 * A run never passes while a case cannot be measured because its harness does not load. The gate alone would let that
 * through when the base commit has the same problem, or when the baseline expects the case to fail.
 */
export function addLoadFailures(decision: Decision, cases: CaseAttempts[]): Decision {
  const toReasons = (some: CaseAttempts[], fix: string) =>
    [...new Set(some.flatMap(({ attempts }) => attempts.flatMap(({ not_loaded = [] }) => not_loaded)))].map((problem) =>
      reasonWithFix('harness_not_loaded', 'harness', problem, fix),
    );
  const broken = cases.filter(({ attempts }) => attempts.length > 0 && !attempts.some(loaded));
  if (broken.length === 0) {
    return addReasons(decision, { warnings: toReasons(cases, 'Those attempts count as not passing.') });
  }

  const onBase = broken.flatMap(({ baseAttempts = [] }) => baseAttempts);
  const isNew = onBase.some(loaded);
  const cause = isNew
    ? 'The harness loads on the base commit. '
    : onBase.length > 0
      ? 'The harness does not load on the base commit either. '
      : '';
  const reasons = toReasons(
    broken,
    `${cause}A new baseline cannot accept a harness that does not load, so repair it first.`,
  );
  // This explains every other reason, so it comes first, and each case's own error would only repeat it.
  const ids = new Set(broken.map(({ testCase }) => testCase.id));
  const others = decision.reasons.filter(({ code, subject }) => code !== 'case_error' || !ids.has(subject));
  const { verdict } = addReasons(decision, isNew ? { failures: reasons } : { gaps: reasons });
  return { ...decision, verdict, reasons: [...reasons, ...others] };
}
