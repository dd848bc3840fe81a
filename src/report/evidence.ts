import type { Attempt } from '../core/attempt.ts';
import { passedCheck } from '../core/attempt.ts';
import type { Reason } from '../core/reason.ts';
import type { Report, Row } from '../core/report.ts';
import { isPassing } from '../core/tally.ts';
import { count, outOf } from '../text/figures.ts';
import { clip, clipMiddle, excerpt } from '../text/plain-text.ts';
import { listNames } from './headline.ts';
import { describeErrors } from './run-facts.ts';

/** A case that failed, with the evidence that a reader needs. */
export interface CaseFinding {
  row: Row;
  /** What follows the case's id in a sentence, such as `got worse`. */
  label: string;
  /** Whether it is among the reasons for the verdict. */
  blocks: boolean;
  /** An attempt that failed in the case's most common way. */
  failed: Attempt | undefined;
}

/** A finding says all that a reason with one of these codes says, so the reason is not shown again. */
const labels = new Map([
  ['flip', 'got worse'],
  ['reproduced_miss', 'must always pass, and did not'],
  ['case_failed', 'failed'],
  ['unresolved', 'may have got worse'],
]);

export function findTypicalFailure({
  attempts,
  attribution,
}: Pick<Row, 'attempts' | 'attribution'>): Attempt | undefined {
  const key = attribution?.check?.key;
  const missed = key && attempts.find((attempt) => passedCheck(attempt, key) === false);
  if (missed) {
    const check = missed.failed_checks?.[key];
    // The attempt's turn is that of the first check that it failed, which may be another one.
    return { ...missed, ...check, ...(check && check.criterion !== missed.criterion && { failed_turn: undefined }) };
  }
  const seen = new Map<string | undefined, number>();
  const failures = attempts.filter(({ outcome }) => outcome === 'fail');
  for (const { criterion } of failures) seen.set(criterion, (seen.get(criterion) ?? 0) + 1);
  const most = Math.max(...seen.values());
  return failures.find(({ criterion }) => seen.get(criterion) === most);
}

/** Picks the attempt that shows best what the base does: a pass, unless it fails there too. */
export function pickBaseAttempt({ base_attempts: attempts = [], attribution }: Row): Attempt | undefined {
  const { check, base, base_fails } = attribution ?? {};
  const passed = attempts.find((each) => (check ? passedCheck(each, check.key) : each.outcome === 'pass'));
  const failed = findTypicalFailure({ attempts, attribution });
  return base_fails && base && !isPassing(base) ? (failed ?? passed) : (passed ?? failed);
}

const findLastError = (row: Row | undefined) => row?.attempts.findLast(({ outcome }) => outcome === 'error')?.reason;

/** Cases that the same error kept from being measured share one reason, which quotes it. */
function mergeErrors(reasons: Reason[], rows: Map<string, Row>): Reason[] {
  const byError = new Map<string, Reason[]>();
  const others = reasons.filter((reason) => {
    const error = reason.code === 'case_error' && findLastError(rows.get(reason.subject));
    if (error)
      byError
        .set(error, byError.get(error) ?? [])
        .get(error)
        ?.push(reason);
    return !error;
  });
  const merged = [...byError.values()].map((same): Reason => {
    const ids = same.map(({ subject }) => subject);
    const errors = describeErrors({ attempts: ids.flatMap((id) => rows.get(id)?.attempts ?? []) }) ?? '';
    const message = `${listNames(ids)} could not be measured: ${clipMiddle(errors, 700).replace(/\.?$/, '.')} Fix that, or run again.`;
    return { code: 'case_error', subject: ids.length > 1 ? 'overall' : `${ids[0]}`, message };
  });
  return [...others, ...merged];
}

/** Splits a report into the cases to show with their evidence, blocking ones first, and the other reasons. */
export function collectFindings(report: Report): { findings: CaseFinding[]; reasons: Reason[]; warnings: Reason[] } {
  const rows = new Map(report.rows.map((row) => [row.id, row]));
  const found = new Map<string, CaseFinding>();
  const add = (row: Row, label: string, blocks: boolean) => {
    if (!found.has(row.id)) found.set(row.id, { row, label, blocks, failed: findTypicalFailure(row) });
  };
  for (const { code, subject } of report.reasons) {
    const [row, label] = [rows.get(subject), labels.get(code)];
    if (row && label) add(row, (row.change === 'flip' && labels.get('flip')) || label, true);
  }
  for (const row of report.rows) {
    const label = labels.get(row.change ?? '');
    if (label) add(row, label, false);
  }
  const isOther = ({ code, subject }: Reason) => !(labels.has(code) && found.has(subject));
  return {
    findings: [...found.values()],
    reasons: mergeErrors(report.reasons.filter(isOther), rows),
    warnings: report.warnings.filter(isOther),
  };
}

/** Names what shows how a case broke: its failed check, its answer, and the tools that only one side calls. */
function listSymptoms({ row, failed }: CaseFinding): string[] {
  if (!failed) return [`error ${findLastError(row) ?? row.id}`];
  const before = pickBaseAttempt(row);
  const [now, earlier] = [Object.keys(failed.tools ?? {}), Object.keys(before?.tools ?? {})];
  const added = before ? now.filter((tool) => !earlier.includes(tool)).sort() : [];
  const dropped = earlier.filter((tool) => !now.includes(tool)).sort();
  return [
    `check ${failed.criterion?.replace(/^turn \d+: /, '')}`,
    `answer ${failed.answer}`,
    ...(added.length + dropped.length > 0 ? [`tools ${added} ${dropped}`] : []),
  ];
}

/** Cases broke in the same way if they have the same cause, and share a symptom with the first of their group. */
export function groupFindings(findings: CaseFinding[]): CaseFinding[][] {
  const bySymptom = new Map<string, CaseFinding[]>();
  const groups: CaseFinding[][] = [];
  for (const finding of findings) {
    const { row, label, blocks } = finding;
    const cause = [label, blocks, row.cause, row.attribution?.base_fails, row.attribution?.file?.path];
    const keys = listSymptoms(finding).map((symptom) => JSON.stringify([cause, symptom]));
    const known = keys.map((key) => bySymptom.get(key)).find(Boolean);
    const group = known ?? [];
    group.push(finding);
    if (known) continue;
    groups.push(group);
    for (const key of keys) bySymptom.set(key, group);
  }
  return groups;
}

/** "0 of 7 passed; the baseline has 12 of 12" */
export function describeCounts(row: Row): string {
  const check = row.attribution?.check;
  if (check) return `${outOf(check.head)} passed the check "${clip(check.criterion, 200)}"`;
  const errors = row.errors > 0 ? `, with ${count(row.errors, 'error')}` : '';
  return `${outOf(row)} passed${errors}${row.baseline ? `; the baseline has ${outOf(row.baseline)}` : ''}`;
}

/** Says what caused a flip, and how that is known. */
export function describeCause(row: Row): string | undefined {
  const { base, base_fails, check, file, note } = row.attribution ?? {};
  const here = `${outOf(check?.head ?? row)} here`;
  if (file) return `broken by ${file.path}: ${here}, ${outOf(file.reverted)} with that file reverted`;
  if (!row.cause) return undefined;
  const unknown = `${base_fails ? 'the base fails too, ' : ''}cause unknown`;
  const opening = { pr: 'broken by this change', drift: 'the base fails too, so it is not this change', unknown }[
    row.cause
  ];
  return `${opening}${base ? `: ${here}, ${outOf(base)} on the base commit` : ''}${note ? `. ${note}` : ''}`;
}

/** The criterion that an attempt failed, and what was found instead. */
export const describeFailure = ({ criterion, reason }: Attempt): string =>
  [criterion, reason].filter(Boolean).join(' — ');

/** What the agent answered, cut to about `length` characters. For a conversation it is the turn that failed. */
export function excerptAnswer({ answer, failed_turn: turn }: Attempt, length: number): string {
  const reply = excerpt(turn?.reply ?? answer, 8, length) || '(no answer)';
  return turn ? `Turn ${turn.number} of ${turn.of}\nUser: ${excerpt(turn.prompt, 3, 200)}\nAgent: ${reply}` : reply;
}

/** A finding as lines of plain text. */
export const listEvidence = ({ row, failed }: Pick<CaseFinding, 'row' | 'failed'>): string[] =>
  [describeCounts(row), describeCause(row), failed && `failed: ${describeFailure(failed)}`].filter(
    (line) => line !== undefined,
  );

/** A reason's message without its fix, which `describeNextStep` gives once for all reasons. */
export const describeReason = ({ message, problem }: Reason): string => problem ?? message;
