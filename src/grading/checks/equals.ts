import Type from 'typebox';
import { normalizeText, showValue } from '../../text/wording.ts';
import type { Failure } from './check.ts';
import { defineCheck } from './check.ts';
import { formattingHint } from './formatting.ts';

/** The line end at the end of a program's output is not part of its answer. */
const withoutLineEnd = (text: string) => text.replace(/\r?\n$/, '');

export function compareText(wanted: string, answer: string, exact: boolean): Failure {
  const normalize = exact ? withoutLineEnd : normalizeText;
  if (normalize(answer) === normalize(wanted)) return undefined;
  return `the answer is ${showValue(answer)}${formattingHint(wanted, answer, true)}`;
}

export const equalsCheck = defineCheck({
  schema: Type.Unsafe<string | number>({ type: ['string', 'number'], description: 'This text is the whole answer.' }),
  reads: 'answer',
  usesExact: true,
  run: (wanted, { transcript, exact }) => compareText(String(wanted), transcript.answer, exact),
});
