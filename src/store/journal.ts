import { appendFileSync, closeSync, createReadStream, existsSync, openSync } from 'node:fs';
import { resolve } from 'node:path';
import type { JournalEntry } from '../core/attempt.ts';
import { messageOf } from '../core/errors.ts';
import { linesOf } from '../system/process.ts';
import { listStateFiles, prepareStateFile } from './state.ts';

/** One run's attempts, each written as it ends, so that a killed run loses none. */
export class Journal {
  /** Relative to the root. Null until there is an entry. */
  file: string | null = null;
  /** Why writing stopped. The run goes on: its report still holds every attempt. */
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
      appendFileSync(this.#descriptor, `${JSON.stringify(entry)}\n`);
    } catch (error) {
      this.writeError = messageOf(error);
    }
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
  }
}

/** Newest first, relative to the root. */
export const listJournals = (root: string): string[] => listStateFiles(root, 'journal', '.jsonl');

/** Yields nothing for a journal that is gone. */
export async function* readJournal(root: string, file: string): AsyncGenerator<JournalEntry> {
  const path = resolve(root, file);
  if (!existsSync(path)) return;
  for await (const line of linesOf(createReadStream(path))) {
    const entry = parseEntry(line);
    if (entry) yield entry;
  }
}

/** A kill or a full disk can tear the last line. */
function parseEntry(line: string): JournalEntry | undefined {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/**
 * As much of a journal as fits in `room` characters for the head's passes and as many for the rest, so that passes
 * cannot crowd out the misses. `replacer` may shorten an entry first.
 */
export async function readJournalExcerpt(
  root: string,
  journal: string | null,
  room: number,
  replacer?: (key: string, value: unknown) => unknown,
): Promise<{ entries: JournalEntry[]; leftOut: number }> {
  const entries: JournalEntry[] = [];
  const left = { passes: room, others: room };
  let leftOut = 0;
  for await (const whole of journal ? readJournal(root, journal) : []) {
    const text = JSON.stringify(whole, replacer);
    const kind = whole.harness === 'head' && whole.attempt.outcome === 'pass' ? 'passes' : 'others';
    if (text.length > left[kind]) {
      leftOut += 1;
      continue;
    }
    left[kind] -= text.length;
    entries.push(JSON.parse(text));
  }
  return { entries, leftOut };
}
