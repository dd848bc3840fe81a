import type { Attempt } from '../core/attempt.ts';
import { passedCheck } from '../core/attempt.ts';
import type { Reason } from '../core/reason.ts';
import type { Report, Row } from '../core/report.ts';
import { count, outOf } from '../text/figures.ts';
import { clip, excerpt } from '../text/plain-text.ts';
import { formatAcceptance, isSpoiledFlip, nameShownDrops } from './approvals.ts';
import { listNames } from './headline.ts';

/** A case that failed, with the evidence that a reader needs. */
export interface CaseFinding {
  row: Row;
  /** What follows the case's id in a sentence, such as `flipped`. */
  label: string;
  /** Whether it is among the reasons for the verdict. */
  blocks: boolean;
  /** An attempt that failed in the case's most common way. */
  failed: Attempt | undefined;
}

/** A finding says all that a reason with one of these codes says, so the reason is not shown again. */
const labels = new Map([
  ['flip', 'flipped'],
  ['reproduced_miss', 'missed a 100% bar'],
  ['case_failed', 'failed'],
  ['unresolved', 'is unresolved'],
]);

export function findTypicalFailure({
  attempts,
  attribution,
}: Pick<Row, 'attempts' | 'attribution'>): Attempt | undefined {
  const key = attribution?.check?.key;
  const missed = key && attempts.find((attempt) => passedCheck(attempt, key) === false);
  if (missed) return { ...missed, ...missed.failed_checks?.[key] };
  const seen = new Map<string | undefined, number>();
  const failures = attempts.filter(({ outcome }) => outcome === 'fail');
  for (const { criterion } of failures) seen.set(criterion, (seen.get(criterion) ?? 0) + 1);
  const most = Math.max(...seen.values());
  return failures.find(({ criterion }) => seen.get(criterion) === most);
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
    if (row && label) add(row, row.change === 'flip' && code !== 'flip' ? `flipped and ${label}` : label, true);
  }
  for (const row of report.rows) {
    const label = labels.get(row.change ?? '');
    if (label) add(row, label, false);
  }
  const isOther = ({ code, subject }: Reason) => !(labels.has(code) && found.has(subject));
  return {
    findings: [...found.values()],
    reasons: report.reasons.filter(isOther),
    warnings: report.warnings.filter(isOther),
  };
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
  const cause = { pr: 'broken by this change', drift: 'drift, not this change', unknown: 'cause unknown' }[row.cause];
  const opening = base_fails && row.cause === 'unknown' ? 'the base commit fails too, cause unknown' : cause;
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

/** What to do. A reason that is not covered here says so in its own message. */
export function describeNextStep(report: Report, findings: CaseFinding[]): string | undefined {
  const steps = new Set([
    adviseOnErrors(findings),
    adviseOnFall(report, findings),
    ...report.reasons.map(({ fix }) => fix),
  ]);
  return [...steps].filter(Boolean).join(' ') || undefined;
}

function adviseOnErrors(findings: CaseFinding[]): string | undefined {
  const ids = findings.filter(({ row }) => isSpoiledFlip(row)).map(({ row }) => row.id);
  if (ids.length === 0) return undefined;
  return `The errors of ${listNames(ids)} look like an outage, but they come with this change, and a baseline cannot accept them. Read them, and fix what causes them.`;
}

/** A longer list of names would leave a comment no room for the evidence. */
const longestAcceptance = 1500;

/** Says what to do about a check that measured something worse. */
function adviseOnFall(report: Report, findings: CaseFinding[]): string | undefined {
  const { mode, overall, accept_with } = report;
  const rows = findings.filter(({ blocks }) => blocks).map(({ row }) => row);
  const names = formatAcceptance(nameShownDrops(report));
  if (mode !== 'check' || !names) return undefined;
  const command = accept_with ? `\`${accept_with}\` or ` : '';
  const accept =
    names.length > longestAcceptance
      ? 'accept it with the command under `accept_with` in the report'
      : `accept it with ${command}the baseline workflow, with \`cases: new\` and \`accept: ${names}\``;
  const only = (test: (row: Row) => boolean) => rows.length > 0 && rows.every(test);
  if (overall.baseline === null) return `Read the failed attempts, then fix the harness or the checks, or ${accept}.`;
  if (only(({ change }) => change === 'unresolved'))
    return 'Read the failed attempts, or raise `confirm` to settle them.';
  if (only(({ cause, attribution }) => cause === 'drift' || !!attribution?.base_fails)) {
    return `The base commit fails too, so look for a change of model or service. Adapt the harness, or ${accept}.`;
  }
  const files = [...new Set(rows.flatMap(({ attribution }) => attribution?.file?.path ?? []))];
  const change = files.length > 0 ? `the change to ${listNames(files, 1000)}` : 'the change';
  return `Fix or revert ${change}. If the new behaviour is intended, ${accept}.`;
}
