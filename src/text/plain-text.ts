import { stripVTControlCharacters } from 'node:util';

// Controls move a terminal's cursor, bidi overrides reorder what a reviewer reads, and the rest are illegal in XML.
const unprintable = /[^\P{Cc}\n\t]|[\p{Cs}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;
const lineEnd = /\r\n?|[\u0085\u2028\u2029]/g;

// GitHub's runner obeys `::name::` at the start of a line and `##[name]` anywhere. It may compare text by culture,
// which skips invisible characters, so those neither hide a command from us nor serve to break one.
const command = /^(?:[^\S\n\r]|[\u0085\p{DI}])*:(?=\p{DI}*:)|#\p{DI}*#(?=\p{DI}*\[)/gmu;

/** Breaks runner commands with a space, and changes nothing else. */
export const withoutCommands = (text: string): string => text.replace(command, '$& ');

/** Removes a terminal's codes, and replaces control characters and direction overrides. Line breaks and tabs stay. */
export const readableText = (text: string): string =>
  stripVTControlCharacters(text).replace(lineEnd, '\n').replace(unprintable, '\ufffd');

/** Untrusted text, fit to print: readable, and with no runner commands. */
export const plainText = (text: string): string => withoutCommands(readableText(text));

export const oneLine = (text: string): string => plainText(text).replace(/\s+/g, ' ').trim();

/** At most `length` characters, the last an ellipsis if any were cut. */
export const clip = (text: string, length: number): string =>
  text.length <= length ? text : `${text.slice(0, length - 1).replace(/\p{Cs}$/u, '')}…`;

/** Like `clip`, but it keeps mostly the end. A traceback names its error in the last line. */
export function clipMiddle(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = clip(text, Math.ceil(length / 4));
  return start + text.slice(start.length - length).replace(/^\p{Cs}/u, '');
}

/** Keeps `length` characters, half from each end, and says between them how many are left out. */
export function cutMiddle(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = text.slice(0, length / 2).replace(/\p{Cs}$/u, '');
  const end = text.slice(-length / 2).replace(/^\p{Cs}/u, '');
  return `${start}\n[${text.length - length} characters left out]\n${end}`;
}

/** The opening of a long text. */
export function excerpt(text: string, lines: number, length: number): string {
  const all = plainText(clip(text.trim(), length)).split('\n');
  return (all.length > lines ? [...all.slice(0, lines), '…'] : all).join('\n');
}
