import { fold, shown } from '../../text/wording.ts';
import type { Checker } from './check.ts';
import { formattingHint } from './formatting.ts';

/** The line end that closes a program's output is no part of its answer. */
const asWritten = (text: string) => text.replace(/\r?\n$/, '');

export const equals: Checker<'equals'> = (wanted, { transcript: { answer } }, exact) => {
  const form = exact ? asWritten : fold;
  if (form(answer) === form(String(wanted))) return undefined;
  return `the answer is ${shown(answer)}${formattingHint(String(wanted), answer, true)}`;
};
