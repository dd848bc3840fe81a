import { expect, test } from 'vitest';
import { costSubject } from '../../src/gate/rule/spend.ts';
import { seededRandom } from '../../src/gate/simulate.ts';
import { sum } from '../../src/stats/distribution.ts';
import { gateCase, many, once, play, playAlone } from './play.ts';

const baselineSpend = { tokens: 1000, usd: 0.01, duration_ms: 1000 };
const suite = (head, base = {}, more = {}) =>
  many(8, 'p', { baselineSpend, spend: (side) => (side === 'head' ? head : base), ...more });

test('a rise with no limit is a warning, and costs no attempt', () => {
  const { verdict, warnings, rounds, spend } = play(suite({ tokens: 5000, usd: 0.05 }));
  expect([verdict, rounds]).toEqual(['pass', 1]);
  expect(warnings.map(({ message }) => message)).toEqual([
    'The cost of an attempt rose to $0.0500, from $0.0100 in the baseline: 5 times as much.',
    'The token use of an attempt rose to 5,000 tokens, from 1,000 tokens in the baseline: 5 times as much.',
  ]);
  expect(spend).toMatchObject({ against: 'baseline', before: { tokens: 1000 }, now: { tokens: 5000 } });
  expect(play(suite({ tokens: 1400 })).warnings).toEqual([]);
});

test.each([
  ['cost', { usd: 0.03 }],
  ['tokens', { tokens: 3000 }],
  ['latency', { duration_ms: 3000 }],
])('a rise over `limits.%s` fails once the base confirms it', (name, risen) => {
  const limits = { [name]: 2 };
  expect(play(suite(risen), { limits })).toMatchObject({
    codes: [`limit_exceeded ${name}`],
    spend: { against: 'base' },
  });
  expect(play(suite({}), { limits })).toMatchObject({ verdict: 'pass', spend: { against: 'baseline' } });
  expect(playAlone(suite(risen), { limits }).codes).toEqual([`limit_exceeded ${name}`]);
});

test('one runaway attempt does not break a limit', () => {
  const cases = suite({}).with(0, {
    ...suite({})[0],
    spend: (side, index) => side === 'head' && index === 0 && { tokens: 90_000 },
  });
  expect(play(cases, { limits: { tokens: 1.5 } }).verdict).toBe('pass');
});

test('with no figures in the baseline, the base is measured', () => {
  expect(play(suite({ tokens: 3000 }, {}, { baselineSpend: undefined }), { limits: { tokens: 2 } }).verdict).toBe(
    'fail',
  );
});

test.each([
  ['cost', { usd: null }],
  ['tokens', { tokens: 0 }],
])('a limit on %s is not met by hiding the figure', (name, hidden) => {
  expect(play(suite(hidden), { limits: { [name]: 2 } })).toMatchObject({
    verdict: 'inconclusive',
    codes: [`limit_not_measured ${name}`],
  });
});

test('failed attempts count under a 100% bar, also those that were made to measure a limit', () => {
  const cases = [gateCase('a', once('pppff'))];
  expect(play(cases, { limits: { tokens: 2 }, bars: { default: 1 } }).codes).toEqual(['reproduced_miss a']);
});

test('a new case has no earlier figures, so a limit asks nothing of it', () => {
  const cases = [gateCase('a', 'p', { baseline: undefined, isChanged: true })];
  for (const run of [play, playAlone])
    expect(run(cases, { limits: { latency: 2 } })).toMatchObject({ verdict: 'pass', rounds: 1 });
});

const limits = { cost: 1.5 };

test('a slower machine breaks no limit', () => {
  const slow = { duration_ms: 3000 };
  expect(play(suite(slow, slow), { limits: { latency: 2 } })).toMatchObject({ verdict: 'pass', warned: [] });
});

test('one case of 100 that triples the cost of the suite fails, wherever it is', () => {
  const cases = many(100, 'p', { baselineSpend });
  for (const index of [0, 1, 98]) {
    const costly = { ...cases[index], spend: (side) => side === 'head' && { usd: 2 } };
    expect(play(cases.with(index, costly), { limits }).codes).toEqual(['limit_exceeded cost']);
  }
});

test('small rises add up against the baseline', () => {
  const step = (times, settings = {}) =>
    play(suite({ usd: 0.01 * 1.4 ** times }, { usd: 0.01 * 1.4 ** (times - 1) }), { limits, ...settings });
  expect([step(1), step(2), step(3, { on_drift: 'warn' })].map(({ verdict }) => verdict)).toEqual([
    'pass',
    'fail',
    'fail',
  ]);
  expect(step(2).reasons[0]?.message).toContain('in the baseline: 2 times as much. On the base commit it is $0.0140.');
});

test('a rise that the base shares blocks as `on_drift` says, until a nightly run has reported it', () => {
  const cases = suite({ usd: 0.03 }, { usd: 0.03 });
  const reported = new Map([[costSubject, undefined]]);
  expect(play(cases, { limits }).verdict).toBe('fail');
  expect(play(cases, { limits, on_drift: 'warn' })).toMatchObject({ verdict: 'pass', warned: ['cost_rise cost'] });
  expect(play(cases, { limits }, { reported }).verdict).toBe('pass');
  expect(play(suite({ usd: 0.04 }, { usd: 0.03 }), { limits }, { reported }).verdict).toBe('fail');
});

test('a line with only totals is not held to prices that were corrected since', () => {
  const corrected = { usd: 3, by_model: { m: { input_tokens: 1000, output_tokens: 0 } } };
  expect(play(suite(corrected, corrected), { limits }).verdict).toBe('pass');
});

/** The share of 300 checks that are green. Each has a baseline of its own, from 12 attempts like those of the base. */
function shareGreen(size, draw) {
  const random = seededRandom(size);
  const verdicts = Array.from({ length: 300 }, () => {
    const cases = many(size, 'p').map((each) => ({
      ...each,
      baselineSpend: { ...baselineSpend, usd: sum(Array.from({ length: 12 }, () => draw('base', random))) / 12 },
      spend: (side) => ({ usd: draw(side, random) }),
    }));
    return play(cases, { limits }).verdict;
  });
  const share = verdicts.filter((verdict) => verdict === 'pass').length / verdicts.length;
  return share;
}

test.each([3, 12, 40])('of %i cases, a loop in one attempt of ten is seldom green, and noise seldom blocks', (size) => {
  expect(shareGreen(size, (side, random) => (side === 'head' && random() < 0.1 ? 32 : 1))).toBeLessThan(0.05);
  // An exponential cost varies by as much as its mean.
  expect(shareGreen(size, (_, random) => -Math.log(1 - random()))).toBeGreaterThan(0.98);
});
