import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { JournalEntry } from '../core/attempt.ts';
import { errorMessage, UsageError } from '../core/errors.ts';
import type { History } from '../core/history.ts';
import type { Report } from '../core/report.ts';
import type { Session } from '../core/session.ts';
import { buildMaterial } from '../grading/judge/material.ts';
import { buildTimeline } from '../report/drift/timeline.ts';
import { type PageEntry, renderPage } from '../report/page/html.ts';
import { defaultHistoryPath, readHistory } from '../store/history.ts';
import { readJournalExcerpt } from '../store/journal.ts';
import { readAttachment } from '../suite/cases/fixtures.ts';
import { isFile } from '../system/files/read.ts';
import { writeFileAtomic } from '../system/files/write.ts';
import { count } from '../text/figures.ts';
import { cutMiddle } from '../text/plain-text.ts';

interface ViewOptions {
  report: Report;
  /** The file to write. */
  out: string;
  /** The nightly runs to chart, or their file. By default, those that `passbar drift` kept here. */
  history?: History | string | undefined;
}

/** A journal can be too large for a browser. The judge reads less of a text than this, so the page has all that it read. */
const maxTextLength = 100_000;
const maxJournalLength = 30_000_000;
const maxAttachmentBytes = 20_000_000;

/** Cuts the middle out of long texts. It first keeps what the judge read, if that could not be worked out afterwards. */
function shortenEntry(key: string, value: unknown): unknown {
  if (typeof value === 'string') return cutMiddle(value, maxTextLength);
  if (key !== '') return value;
  const entry = value as JournalEntry;
  const { reads, cut, items = [] } = entry.grade?.judgement ?? {};
  const material =
    reads && cut && entry.transcript && buildMaterial(entry.prompt, entry.transcript, reads, items).material;
  return { ...entry, material };
}

async function readTranscripts(session: Session, { journal, rows }: Report) {
  const { entries, leftOut } = await readJournalExcerpt(session, journal, maxJournalLength, shortenEntry);
  let missing: string | undefined;
  if (leftOut > 0) missing = `${count(leftOut, 'transcript')} did not fit in the page. ${journal} has them all.`;
  else if (entries.length === 0 && rows.some(({ attempts }) => attempts.length > 0)) {
    const problem = journal ? `${journal} is missing or empty` : 'The report has no journal';
    missing = `${problem}, so the page has answers but no transcripts.`;
  }
  if (missing && journal) session.log.note(missing);
  return { entries, missing };
}

function groupByCase(entries: PageEntry[]): Map<string, PageEntry[]> {
  const groups = new Map(entries.map((entry): [string, PageEntry[]] => [entry.case, []]));
  for (const entry of entries) groups.get(entry.case)?.push(entry);
  return groups;
}

/** A journal can name any file. So the page takes one only if it is still the very image or PDF that was sent. */
async function readAttachments(root: string, entries: PageEntry[]): Promise<Map<string, string>> {
  const sent = entries.flatMap(({ transcript }) => transcript?.turns?.flatMap((turn) => turn.attachments ?? []) ?? []);
  const urls = new Map<string, string>();
  let room = maxAttachmentBytes;
  for (const [digest, file] of new Map(sent.map(({ digest, file }) => [digest, file]))) {
    const found = await openAttachment(root, file).catch(() => undefined);
    if (found?.digest !== digest || found.bytes.length > room) continue;
    room -= found.bytes.length;
    urls.set(digest, `data:${found.media_type};base64,${found.bytes.toString('base64')}`);
  }
  return urls;
}

async function openAttachment(root: string, file: string) {
  const attachment = readAttachment(root, file);
  return { ...attachment, bytes: await readFile(attachment.path) };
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
  const { entries, missing } = await readTranscripts(session, report);
  const page = await renderPage({
    // A shard's own copy of its transcripts would be in the page twice.
    report: { ...report, shard: report.shard && { ...report.shard, journal: undefined } },
    timeline: buildTimeline(past, report),
    missing,
    entries: groupByCase(entries),
    attachments: await readAttachments(session.root, entries),
    script: await asset('page.js'),
    style: await asset('page.css'),
  });
  await writeFileAtomic(out, page).catch((error) => {
    throw new UsageError({ file: out, message: errorMessage(error), fix: 'name a file that can be written' });
  });
}
