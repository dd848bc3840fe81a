import { expect, test } from 'vitest';
import { defaultRules } from '../../src/core/policy.ts';
import { renderBaselineChange } from '../../src/report/baseline-change.ts';
import { weakening } from './sample-reports.ts';

const baseline = (passes) => ({
  policy: { ...defaultRules, bars: { default: 0.8, categories: {} } },
  holdouts: {},
  cases: Object.fromEntries(
    Object.entries(passes).map(([id, amount]) => [
      id,
      { passes: amount, runs: 12, category: 'tone', fingerprint: 'a' },
    ]),
  ),
});

test('shows rates before and after, the cases that changed, and the weakenings', () => {
  const [before, after] = [
    baseline({ same: 12, worse: 12, gone: 12 }),
    baseline({ same: 12, worse: 6, constructor: 9 }),
  ];
  const text = renderBaselineChange({ before, after, weakenings: [weakening()] }, 'markdown');
  expect(text).toContain('| tone | 80% | 100% | 75% | −25 pts |');
  expect(text).toContain('| worse | 12 of 12 | 6 of 12 | −50 pts |');
  expect(text).toContain('| gone | 12 of 12 | – | removed |');
  expect(text).toContain('| constructor | – | 9 of 12 | new |');
  expect(text).toContain('| bars.tone | the required pass rate went from 80% to 70% |');
  expect(text).not.toContain('same');
});

test('a first baseline of 2,000 cases says what was left out', () => {
  const after = baseline(Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`case-${n}`, 12])));
  const text = renderBaselineChange({ after, weakenings: [] }, 'terminal');
  expect(text).toMatch(/overall +– +– +100%/);
  expect(text).toContain('1,950 more rows left out');
});
