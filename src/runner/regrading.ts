import { isDeepStrictEqual } from 'node:util';
import type { Attempt, JournalEntry } from '../core/attempt.ts';
import type { Case } from '../core/case.ts';
import { AttemptError } from '../core/errors.ts';
import type { Report, Row } from '../core/report.ts';
import type { Session } from '../core/session.ts';
import type { Suite } from '../core/suite.ts';
import type { AttachmentInfo, Transcript } from '../core/transcript.ts';
import { listEarlierMessages } from '../core/turns.ts';
import { fromJournal, fromReport, isRegradable, regradeAttempt } from '../grading/regrade.ts';
import { readJournal } from '../store/journal.ts';
import { buildPrompt } from '../suite/cases/prompt.ts';
import { withPromptFile } from '../suite/config/prompt-file.ts';
import type { Grading } from './helpers.ts';
import { createRedactor } from './redact.ts';
import type { Runner } from './runner.ts';
import { longestAnswer, summarizeAttempt } from './summarize.ts';

/** A stored row, and today's case of the same id. */
export interface MatchedRow {
  row: Row;
  testCase: Case;
}

const buildKey = (id: string, { number, answer }: Attempt) => JSON.stringify([id, number, answer]);

/** Whether the case would still send the messages and files that the stored conversation began with. */
function hasSameTurns({ messages = [], attachments, turns = [], user }: Case, transcript: Transcript): boolean {
  const [first, ...later] = transcript.turns ?? [];
  const written = later.filter(({ simulated }) => !simulated);
  const describe = (all: { prompt?: string; attachments?: AttachmentInfo[] }[]) =>
    all.map((turn) => [turn.prompt, turn.attachments?.map(({ digest }) => digest)]);
  const now = [messages, describe([{ attachments }, ...turns])];
  const then = [listEarlierMessages(transcript), describe([{ attachments: first?.attachments }, ...written])];
  return isDeepStrictEqual(now, then) && (user !== undefined || written.length === later.length);
}

/** Grades the rows' attempts again, and writes them to the runner's journal. An attempt that is not reached is left out. */
export async function regradeRows(session: Session, suite: Suite, report: Report, rows: MatchedRow[], runner: Runner) {
  const entries = new Map<string, JournalEntry>();
  for await (const entry of report.journal ? readJournal(session, report.journal) : []) {
    if (entry.harness === 'head') entries.set(buildKey(entry.case, entry.attempt), entry);
  }
  const redact = createRedactor(session.env, suite.config);
  /** The ids of the cases that could not be regraded in full, by the reason. */
  const caveats = { kept: new Set<string>(), answerOnly: new Set<string>(), otherPrompt: new Set<string>() };

  const work = rows.flatMap(({ row, testCase }) => {
    const definition = suite.config.agents[testCase.agent];
    const today = definition ? redact(buildPrompt(withPromptFile(suite.root, definition), testCase)) : '';
    return row.attempts.filter(isRegradable).map((attempt) => {
      const entry = entries.get(buildKey(row.id, attempt));
      const prompt = entry?.prompt ?? today;
      const stored = entry?.transcript
        ? fromJournal(entry.transcript, entry.grade)
        : fromReport(attempt, row.fingerprint === testCase.fingerprint);
      if (!stored.complete) caveats.answerOnly.add(row.id);
      if (prompt !== today || (stored.complete && !hasSameTurns(redact(testCase), stored.transcript)))
        caveats.otherPrompt.add(row.id);

      const grading: Grading = async (tools) => {
        if (!stored.complete && attempt.answer.length > longestAnswer) {
          throw new AttemptError('judge', 'the journal is gone, and the report has only the start of the answer');
        }
        const request = { ...tools, testCase, prompt, attempt: attempt.number, durationMs: attempt.duration_ms };
        return regradeAttempt(request, stored, () => caveats.kept.add(row.id));
      };
      return { attempt, entry, grading };
    });
  });
  const endings = await Promise.all(work.map(({ grading }) => runner.grade(grading)));

  const regraded = new Map<Attempt, Attempt>();
  for (const [index, { attempt: old, entry }] of work.entries()) {
    const ending = endings[index];
    if (!ending) continue;
    const { outcome, error, score, criterion, reason, failed_turn, judge, passed_checks, failed_checks } =
      summarizeAttempt(old.number, entry?.transcript, ending, 0);
    const attempt = {
      ...old,
      outcome,
      error,
      stage: undefined,
      score,
      criterion,
      reason,
      passed_checks,
      failed_checks,
      failed_turn,
      judge,
      reused: undefined,
    };
    regraded.set(old, attempt);
    const scripted = entry?.scripted || session.scripted || undefined;
    // With no key, no later run takes the entry for an attempt of its own.
    if (entry)
      runner.journal.append({
        ...entry,
        key: '',
        scripted,
        attempt,
        grade: 'grade' in ending ? ending.grade : undefined,
      });
  }
  const attemptsOf = (row: Row) => row.attempts.flatMap((old) => (isRegradable(old) ? (regraded.get(old) ?? []) : old));
  return { attemptsOf, caveats, stopped: endings.includes(undefined) ? runner.stopped : undefined };
}
