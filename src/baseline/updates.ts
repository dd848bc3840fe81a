import { isDeepStrictEqual } from 'node:util';
import type { Baseline, BaselineCounts, BaselineFile, BaselineUpdate, ChangedLines } from '../core/baseline.ts';
import type { Policy } from '../core/policy.ts';
import { digest } from '../system/files/digest.ts';
import { mergeLines } from './merge.ts';
import { resolvePolicy } from './policy.ts';

// Git reports a conflict when two branches change lines that touch, even if they are about different cases. So a
// recording can also be written as an update: a block of its own, between two keys of the file, that changes no other
// line. Readers apply the updates, and the next ordinary recording writes the result without them.

export const updatePrefix = 'update-';

function findChangedLines<T>(earlier: Record<string, T>, later: Record<string, T>): ChangedLines<T> {
  const [was, now] = [new Map(Object.entries(earlier)), new Map(Object.entries(later))];
  const changed = [...new Set([...was.keys(), ...now.keys()])].filter(
    (id) => !isDeepStrictEqual(was.get(id), now.get(id)),
  );
  return Object.fromEntries(changed.map((id) => [id, { before: was.get(id), after: now.get(id) }]));
}

/** Returns the lines to insert before one of the file's keys. */
export function formatUpdate(before: BaselineFile, after: BaselineFile, at: string): string {
  const { format, policy, cases, holdouts, approvals, ...header } = after;
  const changed = findChangedLines<unknown>({ ...before.policy }, { ...policy });
  const unset = Object.keys(before.policy).filter((key) => !Object.hasOwn(policy, key));
  const update: BaselineUpdate = {
    format,
    at,
    header: header.recorded === before.recorded ? undefined : header,
    policy: Object.fromEntries(Object.entries(changed).map(([key, values]) => [key, values.after])),
    unset: unset.length > 0 ? unset : undefined,
    cases: findChangedLines(before.cases, cases),
    holdouts: findChangedLines(before.holdouts, holdouts),
    approvals: approvals.slice(before.approvals.length),
  };
  const text = JSON.stringify(update, null, 2).replaceAll('\n', '\n  ');
  // As in the rest of the file, each case and each weakening takes one line.
  const compact = text.replace(/\{\n {10,}"(passes|kind)":[\s\S]*?\n {8,10}\}/g, (line) => line.replace(/\n */g, ' '));
  return `  "${updatePrefix}${digest(update).slice(0, 7)}": ${compact},\n`;
}

/** If a merge brought in another change to the same line, an edited or removed case wins, and then the higher rate. */
function applyLines<T extends BaselineCounts & { fingerprint?: string }>(
  lines: Record<string, T>,
  changes: ChangedLines<T>,
): Record<string, T> {
  const withSide = (side: 'before' | 'after') =>
    Object.fromEntries([
      ...Object.entries(lines).filter(([id]) => !Object.hasOwn(changes, id)),
      ...Object.entries(changes).flatMap(([id, change]) => (change[side] ? [[id, change[side]]] : [])),
    ]);
  const isEdit = (id: string, line: T | undefined) => !line || line.fingerprint !== changes[id]?.before?.fingerprint;
  return mergeLines<T>([withSide('before'), lines, withSide('after')], isEdit);
}

function applyPolicy(policy: Policy, { policy: changed, unset = [] }: BaselineUpdate): Policy {
  if (Object.keys(changed).length + unset.length === 0) return policy;
  const written = { ...policy.written, ...changed };
  for (const key of unset) if (key !== 'agents') Reflect.deleteProperty(written, key);
  return resolvePolicy(written);
}

export const sortByTime = <T extends { at: string }>(updates: T[]): T[] =>
  updates.toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at));

export function applyUpdates(stored: Baseline, updates: BaselineUpdate[]): Baseline {
  const baseline = { ...stored };
  for (const update of sortByTime(updates)) {
    const { header } = update;
    const { policy, cases, holdouts, approvals } = baseline;
    Object.assign(baseline, header && header.recorded >= baseline.recorded && header, {
      policy: applyPolicy(policy, update),
      cases: applyLines(cases, update.cases),
      holdouts: applyLines(holdouts, update.holdouts),
      approvals: [...approvals, ...update.approvals],
    });
  }
  return baseline;
}
