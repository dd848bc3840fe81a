import { join } from 'node:path';
import { UsageError } from '../core/errors.ts';
import type { Report } from '../core/report.ts';
import { readText } from '../system/files/read.ts';
import { writeFileAtomic } from '../system/files/write.ts';
import { parseStored } from './format.ts';
import { listStateFiles, prepareStateFile, statePath } from './state.ts';

/** One row a line: readable, and far smaller than indenting 100,000 attempts. */
export function formatReport({ rows, ...header }: { rows: unknown[] }): string {
  const lines = rows.map((row) => `\n    ${JSON.stringify(row)}`);
  return `${JSON.stringify(header, null, 2).slice(0, -2)},\n  "rows": [${lines.join(',')}\n  ]\n}\n`;
}

/** Relative to the root. */
export const savedReportPath = ({ id }: Report): string => statePath('reports', `${id}.json`);

/** Keeps a report under `.passbar`. */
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
  const report = parseStored<Report>(await readReportText(file), file);
  if (Array.isArray(report.rows) && report.mode) return report;
  throw new UsageError({ file, message: 'This is not a report.', fix: 'Name a report that `--out` wrote.' });
}

/** The absolute path of the newest kept report. */
export function findLatestReport(root: string): string {
  const [newest] = listStateFiles(root, 'reports', '.json');
  if (newest) return join(root, newest);
  throw new UsageError({ message: 'There is no report yet.', fix: 'Run `passbar run` first, or name a report.' });
}
