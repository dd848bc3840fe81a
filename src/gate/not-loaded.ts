import type { Attempt } from '../core/attempt.ts';
import type { Finding } from '../core/reason.ts';
import { asFailure, asGap, asWarning, reasonWithFix } from '../core/reason.ts';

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
export function findLoadFailures(cases: CaseAttempts[]): { findings: Finding[]; explained: Set<string> } {
  const toReasons = (some: CaseAttempts[], fix: string) =>
    [...new Set(some.flatMap(({ attempts }) => attempts.flatMap(({ not_loaded = [] }) => not_loaded)))].map((problem) =>
      reasonWithFix('harness_not_loaded', 'harness', problem, fix),
    );
  const broken = cases.filter(({ attempts }) => attempts.length > 0 && !attempts.some(loaded));
  const explained = new Set(broken.map(({ testCase }) => testCase.id));
  if (broken.length === 0)
    return { findings: toReasons(cases, 'Those attempts count as not passing.').map(asWarning), explained };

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
  return { findings: reasons.map(isNew ? asFailure : asGap), explained };
}
