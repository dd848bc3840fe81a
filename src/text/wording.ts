import { whole } from './figures.ts';
import { clip } from './plain-text.ts';

/** Removes the differences that a reader would not count: case, white space, width, and typographic marks. */
export const normalizeText = (text: string): string =>
  (/[^\t\n\r -~]/.test(text) ? normalizeUnicode(text) : text.toLowerCase()).replace(/\s+/g, ' ').trim();

const normalizeUnicode = (text: string): string =>
  text
    .replace(/[‘’‚‛ʼ′]/g, "'")
    .replace(/[“”„‟″«»「」『』]/g, '"')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    // NFKC writes 10² and 2½ with ordinary digits, which must not join the digits beside them.
    .replace(/(?<=\p{Nd})(?=[⁰¹²³⁴-⁹⁻])/gu, '^')
    .replace(/(?<=\p{Nd})(?=\p{No})|(?<=\p{No})(?=\p{Nd})/gu, ' ')
    .normalize('NFKC')
    .replace(/[‐-―−]/g, '-')
    .replaceAll('⁄', '/')
    // Through upper case, ß meets ss. Lower-casing spells sigma by its place in a word, which a search must not.
    .toLowerCase()
    .toUpperCase()
    .toLowerCase()
    .replaceAll('ς', 'σ')
    // The Turkish İ keeps its dot in lower case, and Greek words lose their accents in upper case.
    .replaceAll('i\u0307', 'i')
    .replace(/\p{Script=Greek}\p{M}*/gu, (letter) => letter.normalize('NFD').replace(/\p{M}/gu, ''));

/** One line of at most `length` characters. */
export const shorten = (text: string, length = 80): string => clip(text.replace(/\s+/g, ' ').trim(), length);

/** A value as a reason shows it. */
export const showValue = (value: unknown): string =>
  typeof value === 'string' ? `"${shorten(value)}"` : shorten(JSON.stringify(value) ?? 'nothing');

/** Joins the first items with commas, and counts the rest. */
export function joinFirst(items: readonly string[], most: number): string {
  const rest = items.length - most;
  return items.slice(0, most).join(', ') + (rest > 0 ? ` and ${whole(rest)} more` : '');
}

/** The line that ends a list of which only the first items are shown. There is none if all are shown. */
export const countRest = (items: readonly unknown[], most: number, ending = '.'): string[] =>
  items.length > most ? [`… and ${whole(items.length - most)} more${ending}`] : [];

export function showList(items: readonly (string | number)[]): string {
  const shown = items.map((item) => shorten(String(item), 250));
  return joinFirst(shown, 6);
}
