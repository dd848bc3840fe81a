// Git reports a conflict when two branches change lines that touch, or insert at the same place. So a case's entry
// begins and ends with lines that a recording leaves alone, and has its own approvals. New cases are not sorted in
// among the others: they go after one of a fixed row of blank lines, the slots.

import type { Approval, Baseline, BaselineCase } from '../core/baseline.ts';
import { formatFraction, indexCases } from '../core/baseline.ts';
import { mapValues } from './upgrade.ts';

/** A prime, so that two ids that differ in one ASCII character never share a slot. */
const slotCount = 97;

const chooseSlot = (id: string): number =>
  1 + [...id].reduce((slot, character) => (slot * 10 + character.charCodeAt(0)) % slotCount, 0);

/** Keeps each case in its place. The new ones share one slot, so that many are no likelier to conflict than one. */
export function placeCases(before: Baseline | undefined, cases: [string, BaselineCase][]): Baseline['cases'] {
  const earlier = indexCases(before);
  const [firstNew = ''] = cases.flatMap(([id]) => (earlier.has(id) ? [] : id)).sort();
  const slots = cases.map(([id]) => (earlier.has(id) ? earlier.get(id)?.slot : chooseSlot(firstNew)));
  // The comma of an entry in a slot comes before it, so some entry must stay above the slots.
  const hasTop = slots.includes(undefined);
  return Object.fromEntries(
    cases.map(([id, { slot: _, ...line }], index) => {
      const slot = slots[index];
      return [id, hasTop && slot ? { ...line, slot } : line];
    }),
  );
}

const inline = (value: unknown) => JSON.stringify(value, null, 1).replace(/\n */g, ' ');

const formatKeys = (value: object) => inline(value).slice(2, -2);

const block = (open: string, items: string[], close: string) =>
  items.length > 0 ? `${open}\n${items.join(',\n').replace(/^|\n/g, '$&  ')}\n${close}` : open + close;

function formatApprovals(approvals: Approval[]): string {
  const items = approvals.map(({ accepted, ...approval }) =>
    block(`{ ${formatKeys(approval)}, "accepted": [`, accepted.map(inline), '] }'),
  );
  return block('"approvals": [', items, ']');
}

function formatCase(id: string, line: BaselineCase, approvals: Approval[] | undefined): string {
  const { passes, runs, errors, fingerprint, checks, category, smoke, covers, quarantine, slot, ...measured } = line;
  const parts = [
    formatKeys({ passes, runs, errors, fingerprint }),
    formatKeys({ checks: checks && mapValues(checks, formatFraction) }),
    formatKeys(measured),
    approvals ? formatApprovals(approvals) : '',
    formatKeys({ category, smoke, covers, quarantine, slot }),
  ];
  return block(`${JSON.stringify(id)}: {`, parts.filter(Boolean), '}');
}

function formatCases(cases: Baseline['cases'], filed: Map<string | undefined, Approval[]>): string {
  const slots = Array.from({ length: slotCount + 1 }, (): string[] => []);
  for (const [id, line] of Object.entries(cases).sort(([a], [b]) => (a < b ? -1 : 1))) {
    slots[Math.min(line.slot ?? 0, slotCount)]?.push(formatCase(id, line, filed.get(id)));
  }
  const top = slots.find((entries) => entries.length > 0)?.splice(0);
  if (!top) return '"cases": {}';
  // Git cannot tell equal lines apart, so each slot's blank line has its own width.
  const rest = slots.slice(1).flatMap((entries, width) => [' '.repeat(width), ...entries.map((each) => `, ${each}`)]);
  return block('"cases": {', [[top.join(',\n'), ...rest].join('\n')], '}');
}

export function formatBaseline({ policy, cases, holdouts, approvals, ...header }: Baseline): string {
  const filed = new Map<string | undefined, Approval[]>();
  for (const approval of approvals) {
    const id = approval.accepted.find(({ subject }) => Object.hasOwn(cases, subject))?.subject;
    filed.set(id, [...(filed.get(id) ?? []), approval]);
  }
  const start = JSON.stringify({ format: 2, ...header, policy: policy.written }, null, 2).slice(0, -2);
  const holdoutLines = Object.keys(holdouts)
    .sort()
    .map((name) => formatKeys({ [name]: holdouts[name] }));
  const parts = [
    formatCases(cases, filed),
    block('"holdouts": {', holdoutLines, '}'),
    formatApprovals(filed.get(undefined) ?? []),
  ];
  return `${block(`${start},`, parts, '}')}\n`;
}
