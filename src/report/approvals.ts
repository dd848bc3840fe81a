import type { Weakening, WeakeningKind } from '../core/baseline.ts';
import type { Group, Report } from '../core/report.ts';
import { type Counts, meanRate } from '../core/tally.ts';
import { none, percent, points } from '../text/figures.ts';
import { clip } from '../text/plain-text.ts';

const kinds: Partial<Record<WeakeningKind, string>> = {
  more_errors: 'more agent errors',
  waiver: 'failed attempts waived under a 100% bar',
  under_bar: 'newly under its bar',
  holdouts_removed: 'hold-outs removed',
};

export const weakeningColumns = ['Weakening', 'Of', 'Before', 'After'];

/** Fingerprints tell a reader nothing, so they are cut as git cuts a commit's id. */
const shortenFingerprint = (value: string) => value.replace(/^([0-9a-f]{7})[0-9a-f]{17}$/, '$1');

export const weakeningRow = ({ kind, subject, before, after }: Weakening): string[] =>
  [kinds[kind] ?? kind.replaceAll('_', ' '), subject, shortenFingerprint(before), shortenFingerprint(after)].map(
    (cell) => clip(cell, 120) || none,
  );

/** Says who approved, when, and whether GitHub confirmed it. */
export const describeApproval = ({ by, at, confirmed }: Report['approvals'][number]): string =>
  `Approved by ${clip(by, 80)} on ${at.slice(0, 10)} (${confirmed ? 'confirmed by GitHub' : 'self-declared'})`;

/** Lists the cases whose lower rate this change accepts. Each has its counts at the base, which the gate no longer uses. */
export function listAcceptedDrops({ approvals, unapproved }: Report): { id: string; before: Counts; after: Counts }[] {
  const toCounts = (fraction: string) => {
    const [passes = 0, runs = 0] = fraction.split('/').map(Number);
    return { passes, runs };
  };
  const refused = new Set(unapproved.map(({ subject }) => subject));
  const drops = new Map<string, { id: string; before: Counts; after: Counts }>();
  for (const { kind, subject: id, before, after } of approvals.flatMap(({ accepted }) => accepted)) {
    if (kind !== 'lower_rate' || refused.has(id)) continue;
    drops.set(id, { id, before: drops.get(id)?.before ?? toCounts(before), after: toCounts(after) });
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
