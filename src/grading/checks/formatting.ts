import { findNumbers } from '../../text/numbers.ts';
import { normalizeText } from '../../text/wording.ts';

const bare = (text: string) =>
  normalizeText(text)
    .replace(/(?<!\d)[.,]|[.,](?!\d)|[*_`"'!?:;()。]/g, '')
    .replace(/ +/g, ' ')
    .trim();

/** For a text check that failed: a remark when the answer has the right content in another form, else nothing. */
export function formattingHint(wanted: string, answer: string, whole: boolean): string {
  const holds = (form: (text: string) => string) =>
    whole ? form(answer) === form(wanted) : form(wanted) !== '' && form(answer).includes(form(wanted));
  if (holds(normalizeText)) return '; only the formatting differs: it passes without `exact`';
  const [value, ...others] = /\p{L}/u.test(wanted) ? [] : findNumbers(wanted);
  const found = findNumbers(answer);
  if (value !== undefined && others.length === 0 && found.includes(value) && (!whole || found.length === 1)) {
    return `; only the formatting differs: \`number: ${value}\` accepts it`;
  }
  return holds(bare) ? '; only the formatting differs (punctuation or markdown)' : '';
}
