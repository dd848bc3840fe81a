import type { Weakening, WeakeningKind } from '../core/baseline.ts';
import type { Report } from '../core/report.ts';
import { none } from '../text/figures.ts';
import { clip } from '../text/plain-text.ts';

const kinds: Partial<Record<WeakeningKind, string>> = {
  more_errors: 'more agent errors',
  waiver: 'misses waived under a 100% bar',
  under_bar: 'newly under its bar',
  holdouts_removed: 'hold-outs removed',
};

export const weakeningColumns = ['Weakening', 'Of', 'Before', 'After'];

/** Fingerprints tell a reader nothing, so they are cut as git cuts a commit's id. */
const shown = (value: string) => value.replace(/^([0-9a-f]{7})[0-9a-f]{17}$/, '$1');

export const weakeningRow = ({ kind, subject, before, after }: Weakening): string[] =>
  [kinds[kind] ?? kind.replaceAll('_', ' '), subject, shown(before), shown(after)].map(
    (cell) => clip(cell, 120) || none,
  );

/** Who approved, when, and whether anyone but them says so. */
export const describeApproval = ({ by, at, confirmed }: Report['approvals'][number]): string =>
  `Approved by ${clip(by, 80)} on ${at.slice(0, 10)} (${confirmed ? 'confirmed by GitHub' : 'self-declared'})`;
