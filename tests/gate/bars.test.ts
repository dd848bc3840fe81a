import { expect, test } from 'vitest';
import { addAttempts, noAttempts } from '../../src/core/tally.ts';
import { describeGroups } from '../../src/gate/groups.ts';
import { seededRandom, simulateAttempts, simulateGate } from '../../src/gate/simulate.ts';
import { counts, gateCase, many, once, play, playAlone, rulesWith } from './play.ts';

const bars = { default: 0.8 };
const rest = many(30);
const tone = (count, does, more = {}) => many(count, does, { category: 'tone', ...more });

test.each(['ppf', 'fpp', 'pfp', 'pfpp'])('a category that now goes "%s" breaks its bar', (does) => {
  const { codes, got } = play([...tone(5, does), ...rest], { bars: { ...bars, overall: 0.5 } });
  expect(codes).toContain('broken_bar tone');
  expect(got(rest[0].id)).toBe('3/3');
});

test('a category that is worse, but above its bar, passes', () => {
  const settings = { bars: { default: 0.6, overall: 0.5 } };
  expect(play([...tone(5, 'pfpp'), ...rest], settings)).toMatchObject({ verdict: 'pass', warned: [] });
});

test('with no bar the baseline is the bar', () => {
  const { codes, reasons } = playAlone(tone(8, 'pfppp'));
  expect(codes).toEqual(['broken_bar tone', 'broken_bar overall']);
  expect(reasons[0].message).toMatch(/^tone is at [\d.]+%, under its baseline of 100%\.$/);
});

test('a bad first round across a category is not believed until further rounds agree', () => {
  const { verdict } = playAlone([...tone(8, once('f'), { baseline: counts('9/12') }), ...rest], { bars });
  expect(verdict).toBe('pass');
});

test('under the bar but within noise is a warning', () => {
  const { verdict, warnings, categories } = play(tone(3, 'ppf', { baseline: counts('10/12') }), {
    bars: { default: 0.82 },
  });
  expect([verdict, categories[0].result]).toEqual(['pass', 'warn']);
  expect(warnings[0].message).toBe('tone is at 80%, under its bar of 82% (baseline 83.3%), but no fall is confirmed.');
});

test('a category that was under its bar already does not block while it holds', () => {
  const { verdict, warnings } = play([...tone(2, 'p'), ...tone(2, 'f', { baseline: counts('0/12'), onBase: 'f' })], {
    bars,
  });
  expect([verdict, warnings[0].message]).toEqual(['pass', expect.stringContaining('no worse than before')]);
});

test('with no baseline the bars alone decide, after further rounds', () => {
  const none = { baseline: undefined, onBase: 'f' };
  const cases = [...tone(4, 'p', none), ...tone(1, 'f', none)];
  expect(play(cases, { bars }).verdict).toBe('pass');
  expect(play(cases, { bars: { default: 0.81 } }).codes).toEqual(['broken_bar tone']);
  expect(play(tone(2, once('f'), none), { bars }).verdict).toBe('pass');
  expect(play(tone(2, 'f', none), { bars })).toMatchObject({
    verdict: 'fail',
    codes: expect.arrayContaining(['broken_bar tone']),
  });
});

test('a bar is not broken on the part of a category that was measured', () => {
  const none = { baseline: undefined, onBase: 'f' };
  expect(play([...tone(1, 'f', none), ...tone(9, '-', none)], { bars }).codes).toEqual(['not_run overall']);
});

test('`confirm: 0` takes the first round at its word', () => {
  const literal = (cases, more = {}) => play(cases, { confirm: 0, bars: { ...bars, overall: 0.5 }, ...more });
  expect(literal([gateCase('a', once('f')), ...rest], { runs: 1 }).codes).toEqual(['flip a']);
  expect(literal([gateCase('a', once('f')), ...rest]).verdict).toBe('pass');
  expect(literal(tone(2, once('f')))).toMatchObject({ codes: ['broken_bar tone'], rounds: 1 });
});

test('33 passing cases of 36 meet a bar of 33/36', () => {
  const cases = [...many(33, 'p', { baseline: undefined }), ...many(3, 'f', { baseline: undefined })];
  expect(play(cases, { bars: { overall: 33 / 36 } }).overall.result).toBe('pass');
});

test('each case weighs the same in a rate, and the baseline is of the measured cases', () => {
  const cases = [
    gateCase('a', 'p', { head: counts('3/3') }),
    gateCase('b', 'p', { baseline: counts('6/12'), head: counts('4/20') }),
    gateCase('c', 'p', { category: '__proto__', head: noAttempts }),
  ];
  const { categories, overall } = describeGroups(cases, rulesWith({ bars }));
  expect(categories).toMatchObject([
    { name: '__proto__', bar: 0.8, rate: null, interval: null, result: 'not_measured' },
    { name: 'basic', cases: 2, rate: 0.6, baseline: 0.75, result: 'fail' },
  ]);
  expect(overall).toMatchObject({ cases: 3, bar: null, rate: null, baseline: 0.75, result: 'not_measured' });
});

test('a small fall in every case is caught as a whole, beside the base or by the baseline alone', () => {
  const slipping = Array.from({ length: 40 }, (_, index) =>
    gateCase(`case-${index}`, 'pppppppf'.repeat(2).slice(index % 8, 8 + (index % 8))),
  );
  expect(play(slipping).overall).toMatchObject({ result: 'fail', cause: 'pr' });
  expect(playAlone(slipping).overall).toMatchObject({ result: 'fail', cause: 'unknown' });
});

test('a fall that the base shares blocks only when it is more than a bad day', () => {
  const both = (pattern, baseline) =>
    Array.from({ length: 40 }, (_, index) => {
      const does = pattern
        .repeat(2)
        .slice(index % pattern.length)
        .slice(0, pattern.length);
      return gateCase(`case-${index}`, does, { onBase: does, baseline: counts(baseline) });
    });
  expect(play(both('pppf', '10/12')).verdict).toBe('pass');
  expect(play(both('pppf', '12/12'))).toMatchObject({ verdict: 'fail', overall: { cause: 'drift' } });
  expect(play(both('pppf', '12/12'), { on_drift: 'warn' })).toMatchObject({
    verdict: 'pass',
    warned: expect.arrayContaining(['drift overall']),
  });
});

test('cases that were lucky in the baseline do not break a bar by being ordinary again', () => {
  const random = seededRandom(1);
  const rules = rulesWith({ bars: { overall: 0.9 } });
  const verdicts = Array.from({ length: 100 }, () => {
    const cases = many(40).map((each) => ({
      ...each,
      baseline: addAttempts(noAttempts, simulateAttempts(12, 0.5, random)),
    }));
    return simulateGate({ cases, rules, hasBase: false }, () => ({ head: 0.5, base: 0.5 }), random).decision.overall
      .result;
  });
  expect(verdicts.filter((verdict) => verdict === 'fail').length).toBeLessThanOrEqual(1);
});

test('a group that is no lower than its baseline has not fallen, though its passing cases have', () => {
  const slipping = [...many(10, 'fppp'), ...many(10, 'pfpp')];
  const improved = many(20, 'p', { baseline: counts('0/12') });
  expect(playAlone([...slipping, ...improved], { bars: { overall: 0.9 } }).verdict).toBe('pass');
  expect(playAlone(slipping, { bars: { overall: 0.9 } }).verdict).toBe('fail');
});

test('a group whose trial did not end is not said to be within noise', () => {
  const { warnings } = play([gateCase('a', 'f'), ...tone(8, once('ff')), ...many(200)], { bars: { default: 0.9 } });
  expect(warnings.map(({ message }) => message)).toEqual([expect.stringContaining('its trial ended before')]);
});

test('cases that pass half the time are in their group’s test', () => {
  const halved = tone(20, 'fffp', { baseline: counts('6/12'), onBase: 'pf' });
  expect(play(halved).codes).toContain('broken_bar overall');
});

test('the doubt about one flaky case stays with that case', () => {
  const { verdict, got } = play([gateCase('a', once('fffffpfpp'), { onBase: once('fpf') }), ...many(11)]);
  expect([verdict, got('case-p-0')]).toEqual(['pass', '3/3']);
});

test('a clear fall is never green because the base has fallen part of the way', () => {
  const rates = () => ({ head: 0.35, base: 0.55 });
  const input = { cases: many(3), rules: rulesWith(), hasBase: true };
  const random = seededRandom(1);
  const verdicts = Array.from({ length: 50 }, () => simulateGate(input, rates, random).verdict);
  expect(verdicts.filter((verdict) => verdict === 'pass').length).toBeLessThanOrEqual(1);
});
