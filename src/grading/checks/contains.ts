import { fold, shown } from '../../text/wording.ts';
import type { Checker, Miss, Wanted } from './check.ts';
import { formattingHint } from './formatting.ts';

/** Those of the wanted texts that are present in `text`, or those that are absent. */
export function search(wanted: Wanted<'contains'>, text: string, exact: boolean, present: boolean): string[] {
  const form = exact ? String : fold;
  const haystack = form(text);
  return [wanted]
    .flat()
    .map(String)
    .filter((needle) => haystack.includes(form(needle)) === present);
}

export const contains: Checker<'contains'> = (wanted, { transcript: { answer } }, exact): Miss => {
  const missing = search(wanted, answer, exact, false);
  if (missing.length === 0) return undefined;
  const hints = missing.map((text) => formattingHint(text, answer, false));
  return `the answer lacks ${missing.map(shown).join(', ')}${hints.every(Boolean) ? hints[0] : ''}`;
};

export const notContains: Checker<'not_contains'> = (wanted, { transcript: { answer } }, exact): Miss => {
  const present = search(wanted, answer, exact, true);
  return present.length === 0 ? undefined : `the answer holds ${present.map(shown).join(', ')}`;
};
