import { join, posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Baseline } from '../core/baseline.ts';
import { UsageError } from '../core/errors.ts';
import type { Document } from '../documents/document.ts';
import { getPart, problemAt } from '../documents/document.ts';
import { parseDocument } from '../documents/parse.ts';
import { defineFormat, refuseNewerFormat, validateStored } from '../store/format.ts';
import { readText } from '../system/files/read.ts';
import { writeFileAtomic } from '../system/files/write.ts';
import { toMapping } from '../text/values.ts';
import { formatUpdate, updatePrefix } from './updates.ts';
import { upgradeBaseline } from './upgrade.ts';

const baselineFormat = defineFormat('baseline', { name: 'baseline', version: 2, fix: 'Restore the line.' });

export const baselinePath = (dir: string): string => posix.join(dir, 'baseline.json');

/** People merge and edit this file by hand, so it is read like their other files, and every error is listed. */
export function parseBaseline(text: string, file: string): Baseline {
  const conflict = text.split('\n').findIndex((line) => line.startsWith('<<<<<<< '));
  if (conflict >= 0) {
    const fix = 'Run `passbar baseline --resolve`.';
    throw new UsageError({ file, line: conflict + 1, message: 'The baseline has a merge conflict.', fix });
  }
  const document = parseDocument(file, text);
  refuseNewerFormat(baselineFormat, document);
  const getFormatOf = ({ value }: Document) => toMapping(value).format;
  const stored = { ...validateStored(getFormatOf(document) === 1 ? 'baseline1' : 'baseline', document) };
  const updateKeys = Object.keys(stored).filter((key) => key.startsWith(updatePrefix));
  const updates = updateKeys
    .map((key) => getPart(document, key))
    .map((part) => validateStored(getFormatOf(part) === undefined ? 'baselineUpdate1' : 'baselineUpdate', part));
  for (const key of updateKeys) Reflect.deleteProperty(stored, key);
  const baseline = upgradeBaseline(stored, updates);
  const impossible = (['cases', 'holdouts'] as const).flatMap((key) =>
    Object.entries(baseline[key])
      .filter(([, { passes, runs }]) => passes > runs || runs === 0)
      .map(([id]) =>
        problemAt(getPart(document, key, id), `${id} has more passes than runs, or no attempt.`, baselineFormat.fix),
      ),
  );
  if (impossible.length > 0) throw new UsageError(impossible);
  return baseline;
}

export async function readBaseline(root: string, dir: string): Promise<Baseline | undefined> {
  const text = await readText(join(root, baselinePath(dir)));
  return text === undefined ? undefined : parseBaseline(text, baselinePath(dir));
}

/** Writes one case on each line, sorted by id, so that git can merge two branches that each add a case. */
export function formatBaseline({ policy, cases, holdouts, approvals, ...header }: Baseline): string {
  const start = { format: baselineFormat.version, ...header, policy: policy.written };
  const block = (open: string, lines: string[], close: string, indent = '  ') =>
    lines.length > 0
      ? `${open}\n${lines.map((line) => `${indent}  ${line}`).join(',\n')}\n${indent}${close}`
      : open + close;
  const inline = (value: unknown) => JSON.stringify(value, null, 1).replace(/\n */g, ' ');
  const byId = (entries: Record<string, unknown>) =>
    block(
      '{',
      Object.keys(entries)
        .sort()
        .map((id) => `${JSON.stringify(id)}: ${inline(entries[id])}`),
      '}',
    );
  const approvalLines = approvals.map(
    ({ accepted, ...approval }) =>
      `${inline(approval).slice(0, -2)}, "accepted": ${block('[', accepted.map(inline), ']', '    ')} }`,
  );
  return `${JSON.stringify(start, null, 2).slice(0, -2)},
  "cases": ${byId(cases)},
  "holdouts": ${byId(holdouts)},
  "approvals": ${block('[', approvalLines, ']')}
}
`;
}

export const writeBaseline = (root: string, dir: string, baseline: Baseline): Promise<void> =>
  writeFileAtomic(join(root, baselinePath(dir)), formatBaseline(baseline));

/** Lists the ways to turn the file's text into `after` by adding an update to it, one for each place that it can go. */
export function* formatAsUpdate(text: string, after: Baseline, at: string): Generator<string> {
  const normalize = (source: string) => JSON.parse(formatBaseline(parseBaseline(source, 'baseline.json')));
  const wanted = normalize(formatBaseline(after));
  const update = formatUpdate(normalize(text), wanted, at);
  for (const { index } of [...text.matchAll(/^ {2}"/gm)].reverse()) {
    const candidate = text.slice(0, index) + update + text.slice(index);
    // An update cannot express everything, such as an approval that was removed.
    if (isDeepStrictEqual(normalize(candidate), wanted)) yield candidate;
  }
}
