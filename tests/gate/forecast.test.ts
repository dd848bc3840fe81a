import { expect, test } from 'vitest';
import { record } from '../../bench/accuracy/simulate.ts';
import { beta } from '../../bench/random.ts';
import { brokenRate, forecast } from '../../src/gate/forecast.ts';
import { seededRandom, simulateGate } from '../../src/gate/simulate.ts';
import { fitRates } from '../../src/stats/estimates.ts';
import { updateBeta } from '../../src/stats/p-values.ts';
import { counts, gateCase, many, rulesWith } from './play.ts';

const bars = { default: 0.5, overall: 0.5 };

test('the fit finds the distribution that the rates were drawn from', () => {
  const random = seededRandom(1);
  const rates = Array.from({ length: 3000 }, () => beta(random, 4, 0.5));
  expect(fitRates(record(random, rates, rulesWith()).map(({ baseline }) => baseline))).toEqual({
    passes: 4,
    misses: 0.5,
  });
});

test('a literal gate of one attempt has the forecast that arithmetic gives', () => {
  const cases = many(10, 'p', { baseline: counts('11/12') });
  const { passes, misses } = updateBeta(fitRates(cases.map(({ baseline }) => baseline)), counts('11/12'));
  expect(forecast(cases, rulesWith({ runs: 1, confirm: 0, bars: { default: 0, overall: 0 } }))).toMatchObject({
    falseBlock: expect.closeTo(1 - (passes / (passes + misses)) ** 10, 1),
    catchBroken: expect.closeTo(1 - brokenRate, 1),
    attempts: expect.toSatisfy((attempts) => attempts >= 10),
  });
});

test('the forecast agrees with the gate itself, a 100% category included', () => {
  const rules = rulesWith({ bars: { ...bars, categories: { strict: 1 } } });
  const cases = ['11/12', '12/12', '12/12', '12/12', '10/12', '9/12'].map((baseline, index) =>
    gateCase(String(index), 'p', { baseline: counts(baseline), category: index < 2 ? 'strict' : 'basic' }),
  );
  const fitted = fitRates(cases.map(({ baseline }) => baseline));
  const beliefs = cases.map(({ baseline }) => updateBeta(fitted, baseline));
  const random = seededRandom(1);
  const trials = 800;
  const seen = { blocked: 0, caught: 0, attempts: 0 };
  for (let trial = 0; trial < trials; trial++) {
    const rates = beliefs.map(({ passes, misses }) => beta(random, passes, misses));
    const pullRequest = (head) =>
      simulateGate({ cases, rules, hasBase: true }, (id) => ({ head: head[id], base: rates[id] }), random);
    const calm = pullRequest(rates);
    seen.blocked += Number(calm.verdict === 'fail') / trials;
    seen.attempts += calm.attempts / trials;
    const victim = trial % cases.length;
    const { reasons } = pullRequest(rates.with(victim, brokenRate));
    seen.caught += Number(reasons.some(({ subject }) => subject === String(victim))) / trials;
  }
  const { falseBlock, catchBroken, attempts } = forecast(cases, rules);
  expect(Math.abs(falseBlock - seen.blocked)).toBeLessThan(0.015);
  expect(Math.abs(catchBroken - seen.caught)).toBeLessThan(0.04);
  expect(Math.abs(attempts / seen.attempts - 1)).toBeLessThan(0.1);
});

test('unstable cases are those that a break would hide in', () => {
  const recorded = (id, baseline, more = {}) => gateCase(id, 'p', { baseline: counts(baseline), ...more });
  const cases = [
    ...many(20),
    recorded('nearly', '11/12'),
    recorded('wobbly', '7/12'),
    recorded('seldom', '1/12'),
    recorded('failing', '0/12'),
    recorded('strict', '10/12', { category: 'injection' }),
    recorded('waived', '11/12', { category: 'injection', waived: true }),
  ];
  const { unstable } = forecast(cases, rulesWith({ bars: { ...bars, categories: { injection: 1 } } }));
  expect(unstable).toEqual(['seldom']);
});

test('cases with no baseline cost their first round and promise nothing', () => {
  const cases = many(4, 'p', { baseline: undefined });
  expect(forecast(cases, rulesWith())).toEqual({ falseBlock: 0, catchBroken: 0, unstable: [], attempts: 12 });
});
