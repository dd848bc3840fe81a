import { formatYaml } from '../../suite/cases/format.ts';
import type { RawCase } from '../../suite/cases/schema.ts';
import { whole } from '../../text/figures.ts';
import { oneLine } from '../../text/plain-text.ts';
import { isIncomplete } from './build.ts';
import type { Entry } from './entries.ts';
import type { ImportNote } from './formats/importer.ts';
import type { ReadSource } from './formats/registry.ts';

/** Lists each message once, with its places below it. */
function describeNotes(notes: ImportNote[], maxPlaces: number): string[] {
  const places = new Map<string, Set<string>>();
  for (const { message, file, line } of notes)
    places.set(message, (places.get(message) ?? new Set()).add(`${file}:${line}`));
  return [...places].flatMap(([message, all]) => {
    const more = all.size > maxPlaces ? ` and ${whole(all.size - maxPlaces)} more` : '';
    return [`  ${oneLine(message)}`, `    ${oneLine([...all].slice(0, maxPlaces).join(', '))}${more}`];
  });
}

/** Returns one section for what was lost, with up to `maxPlaces` for each reason, and one for what differs. */
export function describeChanges(notes: ImportNote[], maxPlaces: number): string[] {
  return [
    [
      'Not imported:',
      ...describeNotes(
        notes.filter(({ lost }) => lost),
        maxPlaces,
      ),
    ],
    [
      'Imported with a difference:',
      ...describeNotes(
        notes.filter(({ lost }) => !lost),
        5,
      ),
    ],
  ].flatMap((lines) => (lines.length > 1 ? lines.join('\n') : []));
}

const toComment = (text: string) => `${text.replace(/^/gm, '# ').replace(/ +$/gm, '')}\n`;

function formatEntry(entry: Entry, keys: RawCase): string {
  const lost = entry.assertions.flatMap(({ place, label, lost: reason }) =>
    reason
      ? toComment(`${oneLine(`Not imported from ${place.file}:${place.line}: ${label}`)}\n  ${oneLine(reason)}`)
      : [],
  );
  return lost.join('') + formatYaml([keys]);
}

/** Nobody reads more cases than this, and JSONL loads much faster than YAML. */
const maxYamlCases = 2000;

/** A character may take three bytes, and a case file may have 32 MB. */
const maxCharacters = 8_000_000;

/** Returns the endings and texts of a source's files. There is one file, unless the source is very large. */
export function formatCaseFiles({ source, format }: ReadSource, cases: [Entry, RawCase][]): [string, string][] {
  const isYaml = cases.length <= maxYamlCases || cases.some(([entry]) => isIncomplete(entry));
  const head = [
    oneLine(`Imported from ${source.path} (${format}).`),
    ...describeChanges(source.notes, Number.POSITIVE_INFINITY),
  ].join('\n\n');
  const texts = [isYaml ? toComment(head) : ''];
  for (const [entry, keys] of cases) {
    const text = isYaml ? `\n${formatEntry(entry, keys)}` : `${JSON.stringify(keys)}\n`;
    texts.push((texts.at(-1) ?? '').length + text.length > maxCharacters ? text : texts.pop() + text);
  }
  if (isYaml) return texts.map((text) => ['.yaml', text]);
  // JSONL has no comments, so the notes get a file of their own.
  return [...texts.map((text): [string, string] => ['.jsonl', text]), ['.txt', `${head}\n`]];
}
