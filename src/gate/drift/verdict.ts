import type { Decision, Reason, Verdict } from '../decision.ts';
import type { Assessment } from './assess.ts';
import { type Finding, holds, isMeasured, keyOf } from './finding.ts';

const verdicts = { quiet: 'pass', alert: 'fail', not_measured: 'inconclusive' } as const;

export const verdictOf = ({ status }: Assessment): Verdict => verdicts[status];

/** The gate's decision, with the night's findings as its reasons. The report adds `stopped` itself. */
export function nightVerdict(decision: Decision, night: Assessment, open: Finding[], stopped?: Reason): Decision {
  const { findings, back } = night;
  const waiting = isMeasured(findings)
    ? open.filter((each) => !holds(findings, each) && !back.includes(keyOf(each)))
    : [];
  const reasons = [
    ...findings
      .filter(({ code }) => code !== stopped?.code)
      .map(({ code, subject, message }) => ({ code, subject, message })),
    ...waiting.map(({ subject, message }) => ({
      code: 'not_recovered',
      subject,
      message: `Not yet measured back at baseline. When last seen: ${message}`,
    })),
  ];
  // A night has no base commit to try a flip on. What changed is told from the history instead.
  return { ...decision, verdict: verdictOf(night), reasons, attributions: new Map() };
}
