export type Verdict = 'pass' | 'fail' | 'inconclusive';

/** Why a run failed or was inconclusive, or what a warning is about. */
export interface Reason {
  code: string;
  /** The case id, category, `overall`, agent or file that it concerns. */
  subject: string;
  /** Plain text that stands alone: what happened, the numbers, and what to do. */
  message: string;
  /** The end of the message, when it says what to do and other reasons may say the same. */
  fix?: string;
}
