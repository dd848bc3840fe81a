import { expect, test } from 'vitest';
import { conclude } from '../../src/core/reason.ts';
import { compareSides } from '../../src/flows/compare/rule.ts';
import { seededRandom, simulateAttempts, simulateSteps } from '../../src/gate/simulate.ts';
import { rulesWith } from './play.ts';

const cases = Array.from({ length: 40 }, (_, index) => ({ id: String(index), category: `group ${index % 4}` }));

/** The share of 200 seeded comparisons of which `holds` is true. */
function share(rate, holds) {
  const random = seededRandom(1);
  const decisions = Array.from({ length: 200 }, () => {
    const steps = compareSides({ cases, rules: rulesWith() });
    const attempts = (id, side, count) => simulateAttempts(count, rate(Number(id), side), random);
    const { result } = simulateSteps(steps, attempts);
    return { ...result, ...conclude(result.findings) };
  });
  return decisions.filter(holds).length / decisions.length;
}

const usual = (index) => (index % 4 === 0 ? 0.6 : 0.97);

test('two equal models are seldom said to differ', () => {
  const differs = ({ verdict, changes }) => verdict !== 'pass' || [...changes.values()].includes('fixed');
  expect(share(usual, differs)).toBeLessThan(0.03);
});

test('a case that falls to 0.2 is named', () => {
  const rate = (index, side) => (index === 1 && side === 'head' ? 0.2 : usual(index));
  expect(share(rate, ({ changes }) => changes.get('1') === 'flip')).toBeGreaterThan(0.9);
});

test('a fall of every case by a quarter fails overall', () => {
  const rate = (index, side) => usual(index) * (side === 'head' ? 0.75 : 1);
  expect(share(rate, ({ overall }) => overall.result === 'fail')).toBeGreaterThan(0.9);
});
