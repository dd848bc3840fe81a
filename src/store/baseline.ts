import { join, posix } from 'node:path';
import Type, { type TSchema } from 'typebox';
import type { Baseline } from '../core/baseline.ts';
import { UsageError } from '../core/errors.ts';
import { partOf, problemAt } from '../documents/document.ts';
import { parseDocument } from '../documents/parse.ts';
import { validated } from '../documents/schema/validate.ts';
import { readText } from '../system/files/read.ts';
import { writeFileAtomic } from '../system/files/write.ts';
import { refuseNewerFormat } from './format.ts';

const byName = <T extends TSchema>(value: T) =>
  Type.Unsafe<Record<string, unknown>>({ type: 'object', additionalProperties: value });
const names = Type.Array(Type.String());
const share = Type.Number({ minimum: 0, maximum: 1 });
const whole = (minimum: number) => Type.Integer({ minimum, maximum: 1_000_000 });
const oneOf = (...values: string[]) => Type.Unsafe<string>({ type: 'string', enum: values });
const counts = { passes: whole(0), runs: whole(1), errors: whole(0) };
const texts = (...keys: string[]) => Object.fromEntries(keys.map((key) => [key, Type.String()]));

const policy = Type.Object({
  runs: whole(1),
  baseline_runs: whole(1),
  confirm: whole(0),
  bars: Type.Object({ overall: Type.Optional(share), default: Type.Optional(share), categories: byName(share) }),
  pr: oneOf('affected', 'smoke'),
  on_unresolved: oneOf('warn', 'fail'),
  on_drift: oneOf('fail', 'warn'),
  approvers: names,
  calibration: Type.Object({ required: Type.Boolean(), agreement: share, false_passes: whole(0) }),
  agents: byName(Type.Object({ type: Type.String(), harness: names })),
  judge: Type.Unsafe<unknown>({ ...Type.Object(texts('name', 'fingerprint')), type: ['object', 'null'] }),
});

/** All that a verdict rests on. A pull request can edit the file by hand, so none of it is taken on trust. */
const baselineSchema = Type.Object({
  format: Type.Literal(1),
  scripted: Type.Boolean(),
  per_attempt: Type.Object({ tokens: Type.Number(), duration_ms: Type.Number() }),
  policy,
  cases: byName(Type.Object({ ...counts, ...texts('category', 'fingerprint'), covers: Type.Optional(names) })),
  holdouts: byName(Type.Object(counts)),
  approvals: Type.Array(
    Type.Object({
      ...texts('by', 'at'),
      note: Type.String({ pattern: '\\S' }),
      run_url: Type.Optional(Type.String()),
      accepted: Type.Array(Type.Object(texts('kind', 'subject', 'before', 'after'))),
    }),
  ),
});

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
  writeFileAtomic(join(root, baselinePath(dir)), formatBaseline(baseline));
