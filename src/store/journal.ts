import { appendFileSync, closeSync, createReadStream, openSync } from 'node:fs';
import { resolve } from 'node:path';
import type { JournalEntry } from '../core/attempt.ts';
import { errorMessage } from '../core/errors.ts';
import type { Session } from '../core/session.ts';
import { isFile } from '../system/files/read.ts';
import { splitLines } from '../system/lines.ts';
import { count } from '../text/figures.ts';
import { defineFormat, isNewerFormat, upgradeFix } from './format.ts';
import { listStateFiles, prepareStateFile } from './state.ts';
import { upgradeJournalEntry } from './upgrade.ts';

const journalFormat = defineFormat('journalEntry', {
  name: 'journal entry',
  version: 1,
  fix: 'A run that was killed or a full disk can cause this.',
});

/** Writes each attempt of one run as soon as it ends, so that a killed run loses none. */
export class Journal {
  /** The path is relative to the project root. It is null until there is an entry. */
  file: string | null = null;
  /** This says why writing stopped. The run goes on, because its report still contains every attempt. */
  writeError: string | undefined;
  #descriptor: number | undefined;
  readonly #root: string;
  readonly #runId: string;

  constructor(root: string, runId: string) {
    this.#root = root;
    this.#runId = runId;
  }

  append(entry: JournalEntry): void {
    if (this.writeError) return;
    try {
      this.file ??= prepareStateFile(this.#root, 'journal', `${this.#runId}.jsonl`);
      this.#descriptor ??= openSync(resolve(this.#root, this.file), 'a');
      appendFileSync(this.#descriptor, `${JSON.stringify({ format: journalFormat.version, ...entry })}\n`);
    } catch (error) {
      this.writeError = errorMessage(error);
    }
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
  }
}

/** Lists the journals newest first, as paths relative to the project root. */
export const listJournals = (root: string): string[] => listStateFiles(root, 'journal', '.jsonl');

type Reader = Pick<Session, 'root' | 'log'>;

/**
 * Yields the valid entries, and nothing if the journal is gone. One bad line must not cost the user the others, so it
 * is skipped with a warning. The warning does not quote it, because a report can name any file as its journal.
 */
export async function* readJournal({ root, log }: Reader, file: string): AsyncGenerator<JournalEntry> {
  const path = resolve(root, file);
  if (!isFile(path)) return;
  const skipped: number[] = [];
  let advice = journalFormat.fix;
  let lineNumber = 0;
  for await (const line of splitLines(createReadStream(path))) {
    lineNumber += 1;
    const value = parseLine(line);
    if (journalFormat.matches(value)) yield upgradeJournalEntry(value);
    else if (line.trim()) skipped.push(lineNumber);
    if (isNewerFormat(journalFormat, value)) advice = `A newer release wrote this journal. ${upgradeFix}`;
  }
  if (skipped.length === 0) return;
  log.note(
    `warning: ${file}:${skipped[0]}: Skipped ${count(skipped.length, 'line')} that could not be read. ${advice}`,
  );
}

function parseLine(line: string): unknown {
  try {
    // Trimming also removes a byte-order mark.
    return JSON.parse(line.trim());
  } catch {
    return undefined;
  }
}

/**
 * Reads up to `maxCharacters` of the head's passed attempts and as many of all other attempts, so that passes cannot
 * crowd out failures. `replacer` may shorten an entry first.
 */
export async function readJournalExcerpt(
  reader: Reader,
  journal: string | null,
  maxCharacters: number,
  replacer?: (key: string, value: unknown) => unknown,
): Promise<{ entries: JournalEntry[]; leftOut: number }> {
  const entries: JournalEntry[] = [];
  const remaining = { passes: maxCharacters, others: maxCharacters };
  let leftOut = 0;
  for await (const entry of journal ? readJournal(reader, journal) : []) {
    const text = JSON.stringify(entry, replacer);
    const kind = entry.harness === 'head' && entry.attempt.outcome === 'pass' ? 'passes' : 'others';
    if (text.length > remaining[kind]) {
      leftOut += 1;
      continue;
    }
    remaining[kind] -= text.length;
    entries.push(JSON.parse(text));
  }
  return { entries, leftOut };
}
