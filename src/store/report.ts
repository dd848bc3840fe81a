import { join } from 'node:path';
import Type from 'typebox';
import { UsageError } from '../core/errors.ts';
import type { Report } from '../core/report.ts';
import { readText } from '../system/files/read.ts';
import { writeFileAtomic } from '../system/files/write.ts';
import { attemptSchema, journalEntrySchema, spendKeys } from './attempt.ts';
import {
  approvalKeys,
  attemptSpend,
  boolean,
  mapOf,
  nullable,
  number,
  oneOf,
  optionalTrue,
  reasons,
  string,
  strings,
  verdict,
  versionKeys,
  weakenings,
  wholeNumber,
} from './fields.ts';
import { defineFormat, parseStored, type StoredFormat } from './format.ts';
import { listStateFiles, prepareStateFile, statePath } from './state.ts';

const { Optional } = Type;

const countKeys = { passes: wholeNumber, runs: wholeNumber };
const counts = Type.Object(countKeys);
const baselineCounts = Type.Object({ ...countKeys, errors: wholeNumber });
const rateKeys = { cases: wholeNumber, rate: nullable(number), baseline: nullable(number) };

const cause = oneOf('pr', 'drift', 'unknown');

const group = Type.Object({
  name: string,
  ...rateKeys,
  bar: nullable(number),
  interval: Type.Unsafe<[number, number] | null>(nullable(Type.Array(number, { minItems: 2, maxItems: 2 }))),
  result: oneOf('pass', 'warn', 'fail', 'not_measured'),
  cause: Optional(cause),
  margin: Optional(number),
});

const row = Type.Object({
  id: string,
  category: string,
  agent: Optional(string),
  source: Optional(Type.Object({ file: string, line: number })),
  fingerprint: Optional(string),
  grader: Optional(string),
  expects_tool_errors: optionalTrue,
  status: oneOf('pass', 'flaky', 'fail', 'error', 'not_run'),
  pass: nullable(boolean),
  score: nullable(number),
  ...countKeys,
  errors: wholeNumber,
  baseline: nullable(baselineCounts),
  change: oneOf('flip', 'fixed', 'held', 'unresolved', 'new', 'edited', 'removed', null),
  cause: Optional(cause),
  attribution: Optional(
    Type.Object({
      base: Optional(counts),
      file: Optional(Type.Object({ path: string, reverted: counts })),
      note: Optional(string),
    }),
  ),
  attempts: Type.Array(attemptSchema),
  base_attempts: Optional(Type.Array(attemptSchema)),
});

const mutant = Type.Object({
  file: string,
  line: wholeNumber,
  text: string,
  kind: oneOf('text', 'tool', 'hook', 'skill', 'subagent', 'command'),
  status: oneOf('caught', 'survived', 'not_measured'),
  caught_by: strings,
  with_rule: Optional(counts),
  without_rule: Optional(counts),
  note: Optional(string),
});

const filters = Type.Partial(
  Type.Object({ case: strings, category: strings, tag: strings, agent: strings, smoke: boolean }),
);

const shard = Type.Object({
  index: Type.Integer({ minimum: 1 }),
  of: Type.Integer({ minimum: 1 }),
  plan: string,
  options: Type.Partial(Type.Object({ filters, runs: wholeNumber, onlyNew: boolean, mutate: boolean, model: string })),
  journal: Optional(Type.Array(journalEntrySchema)),
});

export const reportFormat: StoredFormat<Report> = defineFormat({
  name: 'report',
  version: 1,
  fix: 'Name a report that `--out` wrote, or run the command again to write a new one.',
  schema: Type.Object({
    format: Type.Literal(1),
    id: string,
    version: string,
    mode: oneOf('run', 'check', 'baseline', 'drift', 'regrade', 'compare', 'mutate'),
    scripted: boolean,
    started: string,
    duration_ms: number,
    verdict,
    reasons,
    warnings: reasons,
    passed: wholeNumber,
    total: wholeNumber,
    pass_k: mapOf(number),
    categories: Type.Array(group),
    overall: group,
    cost: Type.Object({
      agent: Type.Object(spendKeys),
      judge: Type.Object(spendKeys),
      user: Type.Optional(Type.Object(spendKeys)),
    }),
    attempts: Optional(wholeNumber),
    spend: Optional(Type.Object({ against: oneOf('base', 'baseline'), before: attemptSpend, now: attemptSpend })),
    sides: Optional(Type.Object({ before: string, after: string })),
    model: Optional(string),
    mutants: Optional(Type.Array(mutant)),
    guard_nothing: Optional(strings),
    reused: wholeNumber,
    ...versionKeys,
    base: Optional(string),
    triggers: strings,
    ignored: Optional(strings),
    skipped: Optional(Type.Object({ cases: wholeNumber, components: strings })),
    accept_with: Optional(string),
    suspects: Optional(strings),
    unapproved: weakenings,
    approvals: Type.Array(Type.Object({ ...approvalKeys, confirmed: boolean })),
    holdouts: Optional(Type.Object({ ...countKeys, ...rateKeys, passing: wholeNumber, counts: mapOf(baselineCounts) })),
    shard: Optional(shard),
    journal: nullable(string),
    rows: Type.Array(row),
  }),
});

/** A large report is written in pieces, so that its text is never in memory all at once. */
const rowsInPiece = 100;

/** Writes one row on each line, which is readable and far smaller than indenting 100,000 attempts. */
export function* formatReport({ rows, ...header }: { rows: unknown[] }): Iterable<string> {
  yield `${JSON.stringify(header, null, 2).slice(0, -2)},\n  "rows": [`;
  for (let start = 0; start < rows.length; start += rowsInPiece) {
    const lines = rows.slice(start, start + rowsInPiece).map((row) => `\n    ${JSON.stringify(row)}`);
    yield `${start > 0 ? ',' : ''}${lines.join(',')}`;
  }
  yield '\n  ]\n}\n';
}

/** Returns a path relative to the project root. */
export const savedReportPath = ({ id }: Report): string => statePath('reports', `${id}.json`);

/** Saves a report under `.passbar`. */
export async function saveReport(root: string, report: Report): Promise<void> {
  const file = prepareStateFile(root, 'reports', `${report.id}.json`);
  await writeFileAtomic(join(root, file), formatReport(report));
}

export async function readReportText(file: string): Promise<string> {
  const text = await readText(file);
  if (text !== undefined) return text;
  throw new UsageError({ file, message: 'There is no such file.', fix: 'Name a report that `--out` wrote.' });
}

export async function readReport(file: string): Promise<Report> {
  const report = parseStored(reportFormat, await readReportText(file), file);
  const impossible = report.rows.find(({ passes, runs }) => passes > runs);
  if (!impossible) return report;
  throw new UsageError({ file, message: `${impossible.id} has more passes than runs.`, fix: reportFormat.fix });
}

/** Returns the absolute path of the newest saved report. */
export function findLatestReport(root: string): string {
  const [newest] = listStateFiles(root, 'reports', '.json');
  if (newest) return join(root, newest);
  throw new UsageError({ message: 'There is no report yet.', fix: 'Run `passbar run` first, or name a report.' });
}
