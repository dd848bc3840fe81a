import type { Weakening } from '../core/baseline.ts';
import type { QuarantinedCase } from '../core/report.ts';
import { none, outOf } from '../text/figures.ts';
import { clip } from '../text/plain-text.ts';
import { describeWeakening, getAcceptName } from '../text/weakenings.ts';

export const weakeningColumns = ['Case or setting', 'What changed'];

export const weakeningRow = (weakening: Weakening): string[] => [
  clip(getAcceptName(weakening), 120),
  clip(describeWeakening(weakening), 800),
];

export const quarantineTitle = 'Set aside with `quarantine`';

export const quarantineColumns = ['Case', 'Passed', 'Until', 'Reason', 'Now'];

const states = {
  active: 'does not block',
  recovered: 'has recovered, so remove its `quarantine`',
  expired: 'the date has passed, so it blocks again',
};

export const quarantineRow = ({ id, counts, until, reason, state }: QuarantinedCase): string[] => [
  clip(id, 120),
  counts ? outOf(counts) : none,
  until,
  clip(reason, 200),
  states[state],
];
