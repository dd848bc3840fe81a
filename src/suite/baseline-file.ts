import { join, posix } from 'node:path';
import type { Baseline } from '../gate/baseline.ts';
import { partOf, problemAt } from './document.ts';
import { parseDocument } from './documents.ts';
import { UsageError } from './problems.ts';
import { baselineSchema } from './schema/baseline.ts';
import { validated } from './schema/validate.ts';
import { readText, refuseNewerFormat, writeWhole } from './stored.ts';

export const baselinePath = (dir: string): string => posix.join(dir, 'baseline.json');

export function parseBaseline(text: string, file: string): Baseline {
  const conflict = text.split('\n').findIndex((line) => line.startsWith('<<<<<<< '));
  if (conflict >= 0) {
    const fix = 'Run `passbar baseline --resolve`.';
    throw new UsageError({ file, line: conflict + 1, message: 'The baseline has a merge conflict.', fix });
  }
  const document = parseDocument(file, text);
  refuseNewerFormat((document.value as Partial<Baseline> | null)?.format, file);
  const baseline = validated(baselineSchema, document) as unknown as Baseline;
  const impossible = (['cases', 'holdouts'] as const).flatMap((key) =>
    Object.entries(baseline[key])
      .filter(([, { passes, runs }]) => passes > runs)
      .map(([id]) => problemAt(partOf(document, key, id), `${id} has more passes than runs.`, 'Restore the line.')),
  );
  if (impossible.length > 0) throw new UsageError(impossible);
  return baseline;
}

export async function readBaseline(root: string, dir: string): Promise<Baseline | undefined> {
  const text = await readText(join(root, baselinePath(dir)));
  return text === undefined ? undefined : parseBaseline(text, baselinePath(dir));
}

/** One case a line, in order of id, so that git merges two branches that each add a case. */
export function formatBaseline({ cases, holdouts, approvals, ...header }: Baseline): string {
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
    ({ accepted, ...signed }) =>
      `${inline(signed).slice(0, -2)}, "accepted": ${block('[', accepted.map(inline), ']', '    ')} }`,
  );
  return `${JSON.stringify(header, null, 2).slice(0, -2)},
  "cases": ${byId(cases)},
  "holdouts": ${byId(holdouts)},
  "approvals": ${block('[', approvalLines, ']')}
}
`;
}

export const writeBaseline = (root: string, dir: string, baseline: Baseline): Promise<void> =>
  writeWhole(join(root, baselinePath(dir)), formatBaseline(baseline));
