import type { Reason } from '../decision.ts';

/** One thing that a night found wrong. */
export interface Finding extends Reason {
  /** `fell` is the agent doing worse; `unmeasured` is not knowing. */
  kind: 'fell' | 'gap' | 'cost' | 'judge' | 'unmeasured';
  /** The first night that showed it. */
  since: string;
  /** The cases that must be measured back at baseline for it to end. */
  cases: string[];
}

/** Findings with one key are the same trouble, whatever their numbers. */
export const keyOf = ({ code, subject }: Reason): string => `${code} ${subject}`;
