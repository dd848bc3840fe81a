import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { JournalEntry } from '../core/attempt.ts';
import { errorMessage, UsageError } from '../core/errors.ts';
import type { History } from '../core/history.ts';
import type { Report } from '../core/report.ts';
import type { Session } from '../core/session.ts';
import { renderTrend } from '../report/drift/trend.ts';
import { renderPage } from '../report/page/html.ts';
import { defaultHistoryPath, readHistory } from '../store/history.ts';
import { readJournalExcerpt } from '../store/journal.ts';
import { isFile } from '../system/files/read.ts';
import { writeFileAtomic } from '../system/files/write.ts';
import { count } from '../text/figures.ts';
import { clip } from '../text/plain-text.ts';

interface ViewOptions {
  report: Report;
  /** The file to write. */
  out: string;
  /** The nightly runs to chart, or their file. By default, those that `passbar drift` kept here. */
  history?: History | string | undefined;
}

/** A journal can be too large for a browser, so the page takes only this many characters of it. */
const longestText = 50_000;
const roomForEach = 30_000_000;

/** By case id. */
async function readEntries({ root, log }: Session, { journal }: Report): Promise<Map<string, JournalEntry[]>> {
  const entries = new Map<string, JournalEntry[]>();
  if (!journal) return entries;
  if (!existsSync(resolve(root, journal)))
    log.note(`${journal} is missing, so the page has answers but no transcripts.`);
  const clipped = (_key: string, value: unknown) => (typeof value === 'string' ? clip(value, longestText) : value);
  const { entries: kept, leftOut } = await readJournalExcerpt({ root, log }, journal, roomForEach, clipped);
  for (const entry of kept) {
    if (!entries.has(entry.case)) entries.set(entry.case, []);
    entries.get(entry.case)?.push(entry);
  }
  if (leftOut > 0) log.note(`${count(leftOut, 'transcript')} did not fit in the page; ${journal} has them all.`);
  return entries;
}

async function loadHistory({ root, evals }: Session, history: ViewOptions['history']): Promise<History> {
  if (typeof history === 'object') return history;
  if (history === undefined || existsSync(history)) return readHistory(history ?? defaultHistoryPath(root, evals));
  throw new UsageError({ file: history, message: 'no such file', fix: 'name a history that `passbar drift` wrote' });
}

/** The bundle has the page's script and style beside this code. */
const asset = (name: string) => readFile(new URL(name, import.meta.url), 'utf8');

/** Writes a report, its transcripts and the nightly trend as one HTML file. */
export async function writeView(session: Session, { report, out, history }: ViewOptions): Promise<void> {
  // Reports, journals, histories and baselines are all JSON.
  if (isFile(out) && /^\s*\{/.test(await readFile(out, 'utf8'))) {
    throw new UsageError({ file: out, message: 'The page would overwrite this JSON file.', fix: 'Name a .html file.' });
  }
  const past = await loadHistory(session, history);
  const page = await renderPage({
    // A shard's own copy of its transcripts would be in the page twice.
    report: { ...report, shard: report.shard && { ...report.shard, journal: undefined } },
    trend: past.nights.length > 0 ? renderTrend(past) : undefined,
    entries: await readEntries(session, report),
    script: await asset('page.js'),
    style: await asset('page.css'),
  });
  await writeFileAtomic(out, page).catch((error) => {
    throw new UsageError({ file: out, message: errorMessage(error), fix: 'name a file that can be written' });
  });
}
