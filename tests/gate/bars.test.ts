import { expect, test } from 'vitest';
import { noAttempts } from '../../src/core/tally.ts';
import { describeGroups } from '../../src/gate/groups.ts';
import { counts, gateCase, many, once, play, rulesWith } from './play.ts';

const bars = { default: 0.8 };
const rest = many(30);
const tone = (count, does, more = {}) => many(count, does, { category: 'tone', ...more });

test.each(['ppf', 'fpp', 'pfp', 'pfpp'])('a category that now goes "%s" breaks its bar with no flip', (does) => {
  const { codes, changes, got } = play([...tone(5, does), ...rest], { bars: { ...bars, overall: 0.5 } });
  expect(codes).toEqual(['broken_bar tone']);
  expect([...changes.values()]).not.toContain('flip');
  expect(got(rest[0].id)).toBe('3/3');
});

test('a category that is worse, but above its bar, passes', () => {
  const settings = { bars: { default: 0.6, overall: 0.5 } };
  expect(play([...tone(5, 'pfpp'), ...rest], settings)).toMatchObject({ verdict: 'pass', warned: [] });
});

test('with no bar the baseline is the bar', () => {
  const { codes, reasons } = play(tone(8, 'pfppp'));
  expect(codes).toEqual(['broken_bar tone', 'broken_bar overall']);
  expect(reasons[0].message).toMatch(/^tone is at [\d.]+%, under its baseline of 100%\.$/);
});

test('a bad first round across a category is not believed until further rounds agree', () => {
  const { verdict, got } = play([...tone(8, once('fff'), { baseline: counts('6/12') }), ...rest], { bars });
  expect(verdict).toBe('pass');
  expect(got(`tone-${once('fff')}-0`)).toBe('3/6');
});

test('under the bar but within noise is a warning', () => {
  const { verdict, warnings, categories } = play(tone(3, 'ppf', { baseline: counts('10/12') }), {
    bars: { default: 0.82 },
  });
  expect([verdict, categories[0].result]).toEqual(['pass', 'warn']);
  expect(warnings[0].message).toBe('tone is at 80%, under its bar of 82% (baseline 83.3%), but within noise.');
});

test('a category that was under its bar already does not block while it holds', () => {
  const { verdict, warnings } = play([...tone(2, 'p'), ...tone(2, 'f', { baseline: counts('0/12') })], { bars });
  expect([verdict, warnings[0].message]).toEqual(['pass', expect.stringContaining('no worse than before')]);
});

test('with no baseline the bars alone decide, after further rounds', () => {
  const none = { baseline: undefined };
  const cases = [...tone(4, 'p', none), ...tone(1, 'f', none)];
  expect(play(cases, { bars }).verdict).toBe('pass');
  expect(play(cases, { bars: { default: 0.81 } }).codes).toEqual(['broken_bar tone']);
  expect(play(tone(2, once('f'), none), { bars }).verdict).toBe('pass');
  expect(play(tone(2, 'f', none), { bars })).toMatchObject({ verdict: 'fail', rounds: { length: 2 } });
});

test('a bar is not broken on the part of a category that was measured', () => {
  const none = { baseline: undefined };
  expect(play([...tone(1, 'f', none), ...tone(9, '-', none)], { bars }).codes).toEqual(['not_run overall']);
});

test('`confirm: 0` takes the first round at its word', () => {
  const literal = (cases, more = {}) => play(cases, { confirm: 0, bars: { ...bars, overall: 0.5 }, ...more });
  expect(literal([gateCase('a', once('f')), ...rest], { runs: 1 }).codes).toEqual(['flip a']);
  expect(literal([gateCase('a', once('f')), ...rest]).verdict).toBe('pass');
  expect(literal(tone(2, once('f')))).toMatchObject({ codes: ['broken_bar tone'], rounds: { length: 1 } });
});

test('33 passing cases of 36 meet a bar of 33/36', () => {
  const cases = [...many(33, 'p', { baseline: undefined }), ...many(3, 'f', { baseline: undefined })];
  expect(play(cases, { bars: { overall: 33 / 36 } }).overall.result).toBe('pass');
});

test('each case weighs the same in a rate, and the baseline is of the measured cases', () => {
  const cases = [
    gateCase('a'),
    gateCase('b', 'p', { baseline: counts('6/12') }),
    gateCase('c', 'p', { category: '__proto__' }),
  ];
  const tallies = new Map([
    ['a', { ...noAttempts, passes: 3, runs: 3 }],
    ['b', { ...noAttempts, passes: 4, runs: 20 }],
  ]);
  const { categories, overall } = describeGroups({ cases, rules: rulesWith({ bars }), tallies });
  expect(categories).toMatchObject([
    { name: '__proto__', bar: 0.8, rate: null, interval: null, result: 'not_measured' },
    { name: 'basic', cases: 2, rate: 0.6, baseline: 0.75, result: 'fail' },
  ]);
  expect(overall).toMatchObject({ cases: 3, bar: null, rate: 0.6, baseline: 0.75, result: 'pass' });
});
