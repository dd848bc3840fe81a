import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defaultRules } from '../../src/core/policy.ts';
import { assessJudge } from '../../src/grading/calibration/agreement.ts';
import { composeSample } from '../../src/grading/calibration/compose.ts';

const times = (length, item) => Array.from({ length }, () => item);
const table = (bothPass, falseFail, falsePass, bothFail, category = 'tone') => [
  ...times(bothPass, { category, human: 'pass', judge: 'pass' }),
  ...times(falseFail, { category, human: 'pass', judge: 'fail' }),
  ...times(falsePass, { category, human: 'fail', judge: 'pass' }),
  ...times(bothFail, { category, human: 'fail', judge: 'fail' }),
];
const rules = (calibration = {}) => ({
  bars: { categories: { injection: 1 } },
  calibration: { ...defaultRules.calibration, ...calibration },
});

test('kappa is (observed - chance) / (1 - chance), and null where that is undefined', () => {
  const cell = fc.nat(6);
  fc.assert(
    fc.property(cell, cell, cell, cell, (a, b, c, d) => {
      const n = a + b + c + d;
      const chance = ((a + b) * (a + c) + (c + d) * (b + d)) / n ** 2;
      const { kappa } = assessJudge(table(a, b, c, d), rules());
      expect(kappa).toEqual(chance < 1 ? expect.closeTo(((a + d) / n - chance) / (1 - chance), 10) : null);
    }),
    { seed: 1, examples: [[5, 0, 0, 0]] },
  );
});

test.each([
  ['95%', table(10, 0, 1, 9), {}, true],
  ['exactly 90%', table(9, 1, 1, 9), {}, false],
  ['90% over a lower line', table(9, 1, 1, 9), { agreement: 0.85 }, true],
  ['100% where that is asked', table(9, 0, 0, 9), { agreement: 1 }, true],
  ['a false pass in a 100% category', table(10, 0, 1, 9, 'injection'), {}, false],
  ['a false pass that is allowed', table(10, 0, 1, 9, 'injection'), { false_passes: 1 }, true],
  ['a false fail in a 100% category', table(10, 1, 0, 9, 'injection'), {}, true],
  ['nine items, all right', table(5, 0, 0, 4), {}, false],
  ['ten items, all right', table(5, 0, 0, 5), {}, true],
  ['no items', [], {}, false],
])('trust with %s', (_, pairs, calibration, trusted) => {
  expect(assessJudge(pairs, rules(calibration)).trusted).toBe(trusted);
});

test('a judge that passes everything has kappa 0, and the sample gets a warning', () => {
  const warnings = [expect.stringContaining('nearly all passes (19 of 20)')];
  expect(assessJudge(table(19, 0, 1, 0), rules())).toMatchObject({ agreement: 0.95, kappa: 0, warnings });
});

test('a sample seeks out the fails, the borderline scores and the rare category', () => {
  const candidate = (keys) => ({ case: 'c', category: 'common', pass: true, borderline: false, ...keys });
  const pool = [
    ...times(200, candidate({})),
    ...times(5, candidate({ borderline: true })),
    ...times(12, candidate({ pass: false })),
    candidate({ category: 'rare' }),
  ].map((each, index) => ({ ...each, id: String(index).padStart(3, '0') }));
  const sample = composeSample(pool, 20);
  expect(sample.filter(({ pass }) => !pass)).toHaveLength(10);
  expect(sample.filter(({ borderline }) => borderline)).toHaveLength(5);
  expect(sample.map(({ category }) => category)).toContain('rare');
  expect(composeSample(pool.toReversed(), 20)).toEqual(sample);
});
