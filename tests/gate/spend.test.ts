import { expect, test } from 'vitest';
import { gateCase, many, play, playAlone } from './play.ts';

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
  expect(play(suite(risen, risen), { limits })).toMatchObject({ verdict: 'pass', warned: [] });
  expect(play(suite({}), { limits })).toMatchObject({ verdict: 'pass', rounds: 1 });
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
  const cases = [gateCase('a', 'pppff')];
  expect(play(cases, { limits: { tokens: 2 }, bars: { default: 1 } }).codes).toEqual(['reproduced_miss a']);
});

test('a new case has no earlier figures, so a limit asks nothing of it', () => {
  const cases = [gateCase('a', 'p', { baseline: undefined, isChanged: true })];
  for (const run of [play, playAlone])
    expect(run(cases, { limits: { latency: 2 } })).toMatchObject({ verdict: 'pass', rounds: 1 });
});
