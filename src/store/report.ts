import { join } from 'node:path';
import { UsageError } from '../core/errors.ts';
import type { Report } from '../core/report.ts';
import { readText } from '../system/files/read.ts';
import { writeFileAtomic } from '../system/files/write.ts';
import { defineFormat, parseStored } from './format.ts';
import { listStateFiles, prepareStateFile, statePath } from './state.ts';
import { upgradeReport } from './upgrade.ts';

export const reportFormat = defineFormat('report', {
  name: 'report',
  version: 1,
  fix: 'Name a report that `--out` wrote, or run the command again to write a new one.',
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
  const report = upgradeReport(parseStored(reportFormat, await readReportText(file), file));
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
