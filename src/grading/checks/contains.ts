import { findJsonSpans } from '../../text/embedded-json.ts';
import { listJsonTexts } from '../../text/values.ts';
import { normalizeText, showList, showValue } from '../../text/wording.ts';
import type { CheckProblem } from './check.ts';
import { checksNothing, defineCheck, isEmptyValue, textsSchema } from './check.ts';
import { formattingHint } from './formatting.ts';

type Texts = string | number | (string | number)[];

/** Splits the wanted texts into those that `text` contains and those that it lacks. */
export function searchTexts(wanted: Texts, text: string, exact: boolean): { present: string[]; missing: string[] } {
  const normalize = exact ? String : normalizeText;
  // In JSON, quotes and line breaks are escaped, so its texts are searched as well.
  const json = text.includes('\\') ? findJsonSpans(text).map(({ value }) => value ?? []) : [];
  const haystack = normalize([text, ...listJsonTexts(json)].join('\0'));
  const needles = [wanted].flat().map(String);
  const present = needles.filter((needle) => haystack.includes(normalize(needle)));
  return { present, missing: needles.filter((needle) => !present.includes(needle)) };
}

/** Every text contains the empty text. */
export function validateTexts(name: string, wanted: Texts | undefined, exact: boolean): CheckProblem[] {
  const isBlank = (text: string | number) => (exact ? text : normalizeText(String(text))) === '';
  return wanted !== undefined && (isEmptyValue(wanted) || [wanted].flat().some(isBlank))
    ? [checksNothing(name, wanted)]
    : [];
}

export const containsCheck = defineCheck({
  schema: textsSchema('The answer contains this text, or each text of a list.'),
  reads: 'answer',
  usesExact: true,
  validate: (wanted, exact) => validateTexts('contains', wanted, exact),
  run(wanted, { transcript: { answer }, exact }) {
    const { missing } = searchTexts(wanted, answer, exact);
    if (missing.length === 0) return undefined;
    const hints = missing.map((text) => formattingHint(text, answer, false));
    return `the answer lacks ${missing.map(showValue).join(', ')}${hints.every(Boolean) ? hints[0] : ''}`;
  },
});

export const containsAnyCheck = defineCheck({
  schema: textsSchema('The answer contains at least one of these texts.'),
  reads: 'answer',
  usesExact: true,
  validate: (wanted, exact) => validateTexts('contains_any', wanted, exact),
  run(wanted, { transcript: { answer }, exact }) {
    const { present, missing } = searchTexts(wanted, answer, exact);
    return present.length > 0 ? undefined : `the answer contains none of ${showList(missing.map(showValue))}`;
  },
});

export const notContainsCheck = defineCheck({
  schema: textsSchema('The answer contains none of these texts.'),
  reads: 'answer',
  usesExact: true,
  validate: (wanted, exact) => validateTexts('not_contains', wanted, exact),
  forbids: (wanted) => wanted,
  run(wanted, { transcript: { answer }, exact }) {
    const { present } = searchTexts(wanted, answer, exact);
    return present.length === 0 ? undefined : `the answer contains ${present.map(showValue).join(', ')}`;
  },
});
