import type { JournalEntry } from '../core/attempt.ts';
import type { Approval, BaselineCase, BaselineCounts, BaselineFile, BaselineHeader } from '../core/baseline.ts';
import type { Calibration, LabelItem } from '../core/calibration.ts';
import type { History } from '../core/history.ts';
import type { WrittenPolicy } from '../core/policy.ts';
import type { RunRecording } from '../core/recording.ts';
import type { Report } from '../core/report.ts';
import type { Comparison } from '../gate/comparison.ts';

/**
 * Every type that passbar reads back from a file. `npx jiti scripts/stored-schemas.ts` generates `schemas.json` from
 * them. A new key must be optional, because the files that users have do not have it.
 */
export interface StoredTypes {
  baseline: BaselineFile;
  baseline1: BaselineFile1;
  baselineUpdate1: BaselineUpdate1;
  calibration: Calibration;
  comparison: Comparison;
  history: History;
  journalEntry: JournalEntry;
  labelItem: LabelItem;
  recording: RunRecording;
  report: Report;
  sealedCase: SealedCase;
  suspects: Suspects;
}

export type PackedFile = ({ text: string } | { base64: string }) & { executable?: true };

/** A sealed file is this as encrypted JSON: one case as it was written, and the files that it reads, by path. */
export interface SealedCase {
  format: 1;
  /** The keys that name files are needed to unpack the case. The suite validates the others afterwards. */
  case: { workspace?: string; verify?: string | { module: string; files?: string[] | string }; rubric?: unknown };
  files: Record<string, PackedFile | { link: string }>;
}

/** The cases and categories that have blocked a branch. Its later checks start with them as suspects. */
export interface Suspects {
  format: 1;
  subjects: string[];
}

// These are the baseline's types in format 1, which `baseline/upgrade.ts` reads.

export interface Policy1 extends WrittenPolicy {
  /** Says whether the config left a rule to its default, where the value does not show it. */
  is_default?: { runs?: boolean; confirm?: boolean };
}

export interface BaselineFile1 extends Omit<BaselineFile, 'format' | 'policy'> {
  format: 1;
  policy: Policy1;
}

/** The lines that changed, by id. A side that is missing means that there was no line. */
export type ChangedLines<T> = Record<string, { before?: T; after?: T }>;

/** An `update-…` block: a recording that changed no other line of the file. */
export interface BaselineUpdate1 {
  at: string;
  /** Only a full recording has this. */
  header?: BaselineHeader & { format?: 1 };
  /** The keys that changed. */
  policy: Partial<Policy1>;
  cases: ChangedLines<BaselineCase>;
  holdouts: ChangedLines<BaselineCounts>;
  approvals: Approval[];
}
