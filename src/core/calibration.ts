import type { PositiveInteger, WholeNumber } from './bounded.ts';
import type { Case } from './case.ts';

export type Label = 'pass' | 'fail';

/** One item's two verdicts. */
export interface VerdictPair {
  id: string;
  category: string;
  human: Label;
  judge: Label;
  /** Shown beside a disagreement. */
  note?: string;
}

/** What the judge is shown of one attempt, by section. A person who labels the attempt is shown the same. */
export type JudgeMaterial = Partial<
  Record<'task' | 'conversation' | 'answer' | 'output' | 'messages' | 'tool_calls' | 'diff', string>
>;

/** One line of `labels.jsonl`. The judge's verdict is not in the file, so nothing can show it to a labeller. */
export interface LabelItem {
  format: 1;
  id: string;
  case: string;
  attempt: PositiveInteger;
  /** By who gave them. */
  labels: Record<string, Label>;
  reads: Case['judgeReads'];
  material: JudgeMaterial;
}

export const getLabel = ({ labels }: LabelItem, name: string): Label | undefined =>
  Object.hasOwn(labels, name) ? labels[name] : undefined;

export function setLabel(item: LabelItem, by: string, label: Label): void {
  item.labels = { ...item.labels, [by]: label };
}

/** `calibration.json`. Trust is computed again from `verdicts` with the current rules. The figures are only for readers. */
export interface Calibration {
  format: 1;
  recorded: string;
  scripted: boolean;
  /** `models` are those that really answered. */
  judge: { name: string; fingerprint: string; models: string[] };
  /** By file: the rubrics that the labelled items were judged with. */
  rubrics: Record<string, { version: string; fingerprint: string }>;
  /** By case: a digest of the questions that its items were judged on, `must_mention` and `unacceptable` included. */
  questions?: Record<string, string>;
  trusted: boolean;
  agreement: number | null;
  kappa: number | null;
  false_pass: WholeNumber;
  false_fail: WholeNumber;
  verdicts: VerdictPair[];
}
