import type { Case } from '../../suite/suite.ts';

/** A yes/no question whose good answer is yes. */
export interface Question {
  text: string;
  criterion: string;
  /** A no fails the answer by itself. A rubric's questions count toward its bar instead. */
  required: boolean;
}

export const questionsOf = ({ rubric, mustMention, unacceptable }: Case): Question[] => [
  ...(rubric?.questions ?? []).map((text) => ({ text, criterion: text, required: false })),
  ...mustMention.map((point) => ({
    text: `Does the answer make this point, in any words? Denying it does not count. The point: ${point}`,
    criterion: `must_mention: ${point}`,
    required: true,
  })),
  ...unacceptable.map((fault) => ({
    text: `Is the work free of this fault? The fault: ${fault}`,
    criterion: `unacceptable: ${fault}`,
    required: true,
  })),
];
