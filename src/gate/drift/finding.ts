import type { Reason } from '../decision.ts';

/** One thing that a night found wrong. */
export interface Finding extends Reason {
  /** The first night that showed it. */
  since: string;
  /** The cases that must be measured back at baseline for it to end. */
  cases: string[];
  /** It says that something is not known, not that it got worse. */
  unmeasured?: true;
}

export const isAboutOneCase = ({ code }: Reason): boolean => ['flip', 'reproduced_miss', 'unresolved'].includes(code);

/** Findings with one key are the same trouble, whatever their numbers. */
export const keyOf = (reason: Reason): string => `${isAboutOneCase(reason) ? 'case' : reason.code} ${reason.subject}`;

export const holds = (findings: Reason[], finding: Reason): boolean =>
  findings.some((each) => keyOf(each) === keyOf(finding));

export const isMeasured = (findings: Finding[]): boolean => !findings.some(({ unmeasured }) => unmeasured);
