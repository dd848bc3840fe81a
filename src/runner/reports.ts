import { join } from 'node:path';
import type { Report } from '../report/report.ts';
import { UsageError } from '../suite/problems.ts';
import { parseStored, readText, writeWhole } from '../suite/stored.ts';
import { stateFile, stateFiles } from './state.ts';

/** One row a line: readable, and far smaller than indenting 100,000 attempts. */
export function formatReport({ rows, ...header }: { rows: unknown[] }): string {
  const lines = rows.map((row) => `\n    ${JSON.stringify(row)}`);
  return `${JSON.stringify(header, null, 2).slice(0, -2)},\n  "rows": [${lines.join(',')}\n  ]\n}\n`;
}

/** Keeps a report under `.passbar`, and returns its path relative to the root. */
export async function saveReport(root: string, report: Report): Promise<string> {
  const file = stateFile(root, 'reports', `${report.id}.json`);
  await writeWhole(join(root, file), formatReport(report));
  return file;
}

export async function readReportText(file: string): Promise<string> {
  const text = await readText(file);
  if (text !== undefined) return text;
  throw new UsageError({ file, message: 'no such file', fix: 'name a report that `--out` wrote' });
}

export async function readReport(file: string): Promise<Report> {
  const report = parseStored<Report>(await readReportText(file), file);
  if (Array.isArray(report.rows) && report.mode) return report;
  throw new UsageError({ file, message: 'is not a report', fix: 'name a report that `--out` wrote' });
}

/** The absolute path of the newest kept report. */
export function latestReport(root: string): string {
  const [newest] = stateFiles(root, 'reports', '.json');
  if (newest) return join(root, newest);
  throw new UsageError({ message: 'there is no report yet', fix: 'run `passbar run` first, or name a report' });
}
