import { findNumbers } from '../../text/numbers/find.ts';
import { normalizeText } from '../../text/wording.ts';

const stripPunctuation = (text: string) =>
  normalizeText(text)
    .replace(/(?<!\d)[.,]|[.,](?!\d)|[*_`"'!?:;()。]/g, '')
    .replace(/ +/g, ' ')
    .trim();

/** Adds to the reason of a failed text check when the answer has the right content in another form. */
export function formattingHint(wanted: string, answer: string, whole: boolean): string {
  const matches = (form: (text: string) => string) =>
    whole ? form(answer) === form(wanted) : form(wanted) !== '' && form(answer).includes(form(wanted));
  if (matches(normalizeText)) return '; only the formatting differs: it passes without `exact`';
  const [value, ...others] = /\p{L}/u.test(wanted) ? [] : findNumbers(wanted);
  const found = findNumbers(answer);
  if (value !== undefined && others.length === 0 && found.includes(value) && (!whole || found.length === 1)) {
    return `; only the formatting differs: \`number: ${value}\` accepts it`;
  }
  return matches(stripPunctuation) ? '; only the formatting differs (punctuation or markdown)' : '';
}
