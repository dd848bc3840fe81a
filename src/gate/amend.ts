import type { Decision, Reason } from './decision.ts';

interface Findings {
  failures?: Reason[];
  /** Why something was not measured. */
  gaps?: Reason[];
  warnings?: Reason[];
}

/** Adds what was found outside the attempts. It can only make a verdict worse. */
export function amend(decision: Decision, { failures = [], gaps = [], warnings = [] }: Findings): Decision {
  const failed = decision.verdict === 'fail';
  const measured = decision.verdict === 'pass' && gaps.length === 0;
  return {
    ...decision,
    verdict: failed || failures.length > 0 ? 'fail' : measured ? 'pass' : 'inconclusive',
    reasons: failed ? [...decision.reasons, ...failures, ...gaps] : [...failures, ...gaps, ...decision.reasons],
    warnings: [...decision.warnings, ...warnings],
  };
}
