import type { Problem } from '../core/errors.ts';
import { type Document, getPart, problemAt, showJson } from './document.ts';

/** These keys take a name or a note, so a comment after their value can change no result. */
const harmlessKeys = new Set(
  `id case_id category agent tags difficulty origin description why $schema workspace verify covers judge_reads
  name role outcome tool_called tool_not_called tool_order version`.split(/\s+/),
);

export const describeCutText = (comment: string) => ({
  message: `YAML reads ${showJson(comment)} as a comment, which cuts the text before it short.`,
  fix: 'Put the text in quotes. If it is meant as a comment, put a space after the #.',
});

/** Finds text such as `posted in #billing`, of which YAML keeps only `posted in`. */
export function findCutTexts(document: Document, isHarmless = false): Problem[] {
  const { value } = document;
  if (Array.isArray(value)) return value.flatMap((_, index) => findCutTexts(getPart(document, index), isHarmless));
  if (value && typeof value === 'object') {
    const isInner = /(arguments|expected|inputs|result|state)\b/.test(document.name);
    return Object.keys(value).flatMap((key) => findCutTexts(getPart(document, key), !isInner && harmlessKeys.has(key)));
  }
  const { comment } = isHarmless || (typeof value !== 'string' && value !== null) ? {} : document.locate([]);
  if (!comment || !/^#[^\s#]/.test(comment)) return [];
  const { message, fix } = describeCutText(comment);
  return [problemAt(document, message, fix)];
}
