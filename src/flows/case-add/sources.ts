import { basename, resolve } from 'node:path';
import type { JournalEntry } from '../../core/attempt.ts';
import { UsageError } from '../../core/errors.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import { showJson } from '../../documents/document.ts';
import { listJournals, readJournal } from '../../store/journal.ts';
import { readReport } from '../../store/report.ts';
import type { RawCase } from '../../suite/cases/schema.ts';
import { isFile, readUserFile } from '../../system/files/read.ts';
import { git } from '../../system/git/git.ts';
import { suggest } from '../../text/names.ts';

export interface Diff {
  patch: string;
  /** Words to make an id of. */
  title: string;
  origin: string;
}

function requireChanges(diff: Diff): Diff {
  if (diff.patch.trim()) return diff;
  throw new UsageError({
    message: `The diff of ${diff.origin} is empty.`,
    fix: 'Name one that changes something outside the suite.',
  });
}

export function readDiffFile(root: string, file: string): Diff {
  const path = resolve(root, file);
  if (!isFile(path))
    throw new UsageError({
      message: `There is no file ${showJson(file)}.`,
      fix: 'Save the diff first, as with `git diff > change.diff`.',
    });
  return requireChanges({
    patch: readUserFile(path, file),
    title: basename(file).replace(/\.\w+$/, ''),
    origin: basename(file),
  });
}

/** What a commit changed, against its first parent. The suite is left out: its changes could give the answer away. */
export async function readCommitDiff({ root, dir }: Suite, ref: string): Promise<Diff> {
  const commit = await git(root, ['rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`]).catch(() => {
    throw new UsageError({
      message: `${showJson(ref)} is not a commit of this repository.`,
      fix: 'Name one that `git show` finds.',
    });
  });
  const show = (...args: string[]) =>
    git(root, ['-c', 'core.quotePath=false', 'show', '--no-color', '--no-show-signature', commit.trim(), ...args]);
  const [hash, date, title = ''] = (await show('-s', '--format=%h%n%as%n%s')).split('\n');
  const paths = dir === '.' ? ['.'] : ['.', `:(exclude,literal)${dir}`];
  const patch = await show(
    '--format=',
    '-m',
    '--first-parent',
    '--no-ext-diff',
    '--no-textconv',
    '--relative',
    '--',
    ...paths,
  );
  return requireChanges({ patch, title, origin: `commit ${hash} of ${date} (${title})` });
}

/** Looks in the newest run of the case. Without a number it takes the first failed attempt, or else the first one. */
export async function findStoredAttempt(
  session: Session,
  id: string,
  { attempt, report }: { attempt?: number; report?: string },
): Promise<JournalEntry> {
  const { root } = session;
  const journals = report ? [(await readReport(resolve(root, report))).journal ?? []].flat() : listJournals(root);
  const seen = new Set<string>();
  for (const journal of journals) {
    const entries: JournalEntry[] = [];
    for await (const entry of readJournal(session, journal)) {
      seen.add(entry.case);
      if (entry.case === id && entry.harness === 'head') entries.push(entry);
    }
    if (entries.length === 0) continue;
    entries.sort((a, b) => a.attempt.number - b.attempt.number);
    const chosen = attempt
      ? entries.find((entry) => entry.attempt.number === attempt)
      : (entries.find((entry) => entry.attempt.outcome === 'fail') ?? entries[0]);
    if (chosen) return chosen;
    throw new UsageError({
      message: `The run has no attempt ${attempt} of ${showJson(id)}.`,
      fix: `Choose one from 1 to ${entries.at(-1)?.attempt.number}.`,
    });
  }
  throw new UsageError({
    message: `There is no stored attempt of the case ${showJson(id)}.`,
    fix: seen.size > 0 ? suggest(id, [...seen]) : 'Run `passbar run` first: attempts are kept under .passbar/.',
  });
}

export interface CaseAddOptions {
  id?: string;
  /** The case whose stored attempt to start from. */
  from?: string;
  attempt?: number;
  report?: string;
  diff?: string;
  commit?: string;
  /** A file with a production conversation, and which conversation and turn of it to ask. */
  trace?: string;
  conversation?: string;
  turn?: number;
  prompt?: string;
  /** Each `name=text`. */
  input?: string[];
  workspace?: string;
  /** YAML or JSON, like each of `check`. */
  expected?: string;
  check?: string[];
  contains?: string[];
  notContains?: string[];
  mustMention?: string[];
  unacceptable?: string[];
  rubric?: string;
  agent?: string;
  category?: string;
  tag?: string[];
  smoke?: boolean;
  origin?: string;
}

/** A case that is not written yet. */
export interface CaseDraft {
  /** Words to make an id of. */
  title: string;
  /** What the agent is sent, by the template's names. */
  inputs: Record<string, string>;
  keys: RawCase;
  /** The answer in the stored attempt or the trace. */
  answer?: string;
  notes?: string[];
}
