import { expect, test } from 'vitest';
import { dollars, duration, percent, points } from '../../src/text/figures.ts';

test('rounding never makes a rate perfect or nil', () => {
  expect([1, 0.9999, 33 / 36, 0.0001, 0, null].map(percent)).toEqual(['100%', '99.9%', '91.7%', '0.1%', '0%', '–']);
});

test('only a free run costs $0', () => {
  expect([null, 0, 0.00001, 0.0042, 12.345].map(dollars)).toEqual(['unknown', '$0', '<$0.0001', '$0.0042', '$12.35']);
});

test('durations carry into the next unit', () => {
  expect([12, 999.7, 59_990, 119_700, 3_660_000].map(duration)).toEqual(['12ms', '1.0s', '1m 0s', '2m 0s', '1h 1m']);
});

test('a change has a sign unless it rounds to nothing', () => {
  expect([points(0.5, 0.75), points(1, 0.9), points(1, 0.9999), points(null, 1)]).toEqual([
    '+25 pts',
    '−10 pts',
    '0',
    '–',
  ]);
});
