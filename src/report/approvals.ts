import { isCounted, measuredCheck } from '../core/attempt.ts';
import { parseFraction } from '../core/baseline.ts';
import type { ReasonCode } from '../core/reason.ts';
import type { Group, Report, Row } from '../core/report.ts';
import { type Counts, meanRate } from '../core/tally.ts';
import { percent, points } from '../text/figures.ts';
import { clip } from '../text/plain-text.ts';
import { quoteForShell } from '../text/shell.ts';

/** Says who approved, when, and whether GitHub confirmed it. */
export function describeApproval({ by, at, confirmed, by_author }: Report['approvals'][number]): string {
  const [name, date] = [clip(by, 80), at.slice(0, 10)];
  if (by_author) return `Accepted by the author, ${name}, on ${date}`;
  return `Approved by ${name} on ${date} (${confirmed ? 'confirmed by GitHub' : 'self-declared'})`;
}

/** Lists the cases whose lower rate this change accepts. Each has its counts at the base, which the gate no longer uses. */
export function listAcceptedDrops({ approvals, unapproved }: Report): { id: string; before: Counts; after: Counts }[] {
  const refused = new Set(unapproved.map(({ subject }) => subject));
  const drops = new Map<string, { id: string; before: Counts; after: Counts }>();
  for (const { kind, subject: id, before, after } of approvals.flatMap(({ accepted }) => accepted)) {
    if (kind !== 'lower_rate' || refused.has(id)) continue;
    drops.set(id, { id, before: drops.get(id)?.before ?? parseFraction(before), after: parseFraction(after) });
  }
  return [...drops.values()];
}

/** Returns a group's Baseline and Change cells. They compare with the base, so that an accepted drop stays in view. */
export function compareWithBase(group: Group, report: Report): [baseline: string, change: string] {
  const dropped = new Map(listAcceptedDrops(report).map(({ id, before }) => [id, before]));
  const rows = report.rows.filter(
    ({ category, runs }) => runs > 0 && (group === report.overall || category === group.name),
  );
  if (!rows.some(({ id }) => dropped.has(id))) return [percent(group.baseline), points(group.baseline, group.rate)];
  const atBase = meanRate(rows.flatMap(({ id, baseline }) => dropped.get(id) ?? baseline ?? []));
  return [percent(atBase), `${points(atBase, group.rate)} (accepted)`];
}

/** Returns the value of `accept` for these names. A case named `all` or `none` is given twice, or it would be the keyword. */
export const formatAcceptance = (names: string[]): string => names.join(',').replace(/^(all|none)$/i, '$1,$1');

/** Returns the flags that accept the drops of exactly these names. An id with a comma needs a flag of its own. */
export const listAcceptFlags = (names: string[]): string[] =>
  (names.some((name) => name.includes(',')) ? names : [formatAcceptance(names)])
    .filter(Boolean)
    .map((value) => `--accept ${quoteForShell(value)}`);

const fallsOfCases: ReasonCode[] = ['flip', 'reproduced_miss', 'case_failed', 'unresolved'];

/** A recording replaces the attempts that the API or the judge spoiled, so it cannot accept a flip that is made of them. */
export const isSpoiledFlip = ({ cause, attribution, attempts }: Row): boolean =>
  cause === 'pr' &&
  attribution?.check?.key === measuredCheck.key &&
  attempts.some((attempt) => !isCounted(attempt)) &&
  !attempts.some(({ error }) => error === 'agent');

/** A group's name accepts only the small falls of its cases, so a case that has fallen this far is named too. */
const largeFall = 0.25;

/** Names the drops that a check shows: its failing or costly cases, and each group that fell with none of them in it. */
export function nameShownDrops({ reasons, rows, spend }: Pick<Report, 'reasons' | 'rows' | 'spend'>): string[] {
  const listSubjects = (codes: ReasonCode[]) =>
    reasons.flatMap(({ code, subject }) => (codes.includes(code) ? subject : []));
  const failing = new Set(listSubjects(fallsOfCases));
  const cases = rows.filter(({ id }) => failing.has(id));
  const broken = listSubjects(['broken_bar']);
  const categories = broken.filter((name) => name !== 'overall' && !cases.some(({ category }) => category === name));
  const groups = cases.length + categories.length > 0 ? categories : broken;
  const fallen = rows.filter(
    ({ category, baseline, passes, runs }) =>
      (groups.includes(category) || groups.includes('overall')) &&
      baseline &&
      baseline.passes / baseline.runs - passes / runs > largeFall,
  );
  const ids = [...cases, ...fallen].filter((row) => !isSpoiledFlip(row)).map(({ id }) => id);
  return [...new Set([...ids, ...(spend?.over_limit ?? []), ...groups])];
}
