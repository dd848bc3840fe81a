import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findResemblance } from '../../src/flows/check/blame.ts';
import { flipPValue } from '../../src/gate/rule/case-trials.ts';
import { confidenceInterval, passK } from '../../src/stats/estimates.ts';
import { casePValue, groupPValue } from '../../src/stats/p-values.ts';
import { counts, many } from '../gate/play.ts';

const sample = (before, now) => ({ before: counts(before), now: counts(now) });
const product = (count, term) => Array.from({ length: count }, (_, i) => BigInt(term(i))).reduce((a, b) => a * b, 1n);
const choose = (n, k) => (k < 0 || k > n ? 0n : product(k, (i) => n - i) / product(k, (i) => i + 1));
const ratio = (above, below) => Number((above * 10n ** 80n) / below) / 1e80;
const expectClose = (actual, exact) => expect(actual / exact).toBeCloseTo(1, 9);

const someCounts = (most) =>
  fc.integer({ min: 1, max: most }).chain((runs) => fc.record({ passes: fc.nat(runs), runs: fc.constant(runs) }));
const someSample = (most) => fc.record({ before: someCounts(most), now: someCounts(most) });

test("a case's surprise is the beta-binomial tail, worked out in whole numbers", () => {
  const agrees = ({ before, now }) => {
    // Four times each Beta parameter is whole.
    const [a, b] = [4 * before.passes + 1, 4 * (before.runs - before.passes) + 1];
    const rising = (from, count) => product(count, (i) => from + 4 * i);
    let ways = 0n;
    for (let passes = 0; passes <= now.passes; passes++) {
      ways += choose(now.runs, passes) * rising(a, passes) * rising(b, now.runs - passes);
    }
    expectClose(casePValue({ before, now }), ratio(ways, rising(a + b, now.runs)));
  };
  fc.assert(fc.property(someSample(40), agrees), { seed: 1 });
});

test("a group's surprise is the share of all deals that are as bad, counted one by one", () => {
  const weightOf = ({ before, now }) => 1 + ((before.passes + now.passes) % 3);
  const agrees = (samples) => {
    let deals = [{ score: 0, ways: 1n }];
    let seen = 0;
    for (const each of samples) {
      const { before, now } = each;
      const misses = before.runs - before.passes + now.runs - now.passes;
      seen += weightOf(each) * (now.runs - now.passes);
      deals = deals.flatMap(({ score, ways }) =>
        Array.from({ length: now.runs + 1 }, (_, k) => ({
          score: score + weightOf(each) * k,
          ways: ways * choose(now.runs, k) * choose(before.runs, misses - k),
        })),
      );
    }
    const count = (some) => some.reduce((total, { ways }) => total + ways, 0n);
    expectClose(
      groupPValue(samples, { weigh: weightOf }),
      ratio(count(deals.filter(({ score }) => score >= seen)), count(deals)),
    );
  };
  fc.assert(fc.property(fc.array(someSample(6), { maxLength: 4 }), agrees), { seed: 1 });
});

test("one case's group surprise is Fisher's exact test: the lady tasting tea", () => {
  expectClose(groupPValue([sample('4/4', '0/4')]), 1 / 70);
  expectClose(groupPValue([sample('3/4', '1/4')]), 17 / 70);
});

test('a case that was picked for passing is compared only with baselines that pass', () => {
  // Of the five ways to share four misses, only those with none or one in the baseline remain: 1 and 16 of 70.
  expectClose(groupPValue([sample('4/4', '0/4')], { passedBefore: true }), 1 / 17);
  expect(groupPValue([sample('3/4', '1/4')], { passedBefore: true })).toBe(1);
});

test('the sum over 10,001 cases is still exact', () => {
  // Each case's one miss is a coin toss, so more than half of an odd number of them fall now half the time.
  const worse = new Array(5001).fill(sample('3/3', '2/3'));
  expectClose(groupPValue([...worse, ...new Array(5000).fill(sample('2/3', '3/3'))]), 0.5);
});

test('100,000 attempts of one case neither overflow nor vanish', () => {
  expect(casePValue(sample('50000/100000', '50000/100000'))).toBeCloseTo(0.5, 2);
  expect(groupPValue([sample('50000/100000', '50000/100000')])).toBeCloseTo(0.5, 2);
  expect(casePValue(sample('100000/100000', '0/100000'))).toBe(0);
});

test('a coin-toss case takes a whole share of the flip allowance, and a steady one next to none', () => {
  expectClose(flipPValue(many(9, 'p', { baseline: counts('6/12') })), 0.003 / 10);
  expectClose(flipPValue(many(40)), 0.003 / (1 + 40 * (4 * 0.98 * 0.02) ** 2));
});

test('intervals are exact at the ends, and hold 2.5% in each binomial tail between them', () => {
  expect(confidenceInterval(counts('0/0'))).toEqual([0, 1]);
  expect(confidenceInterval(counts('12/12'))).toEqual([expect.closeTo(0.025 ** (1 / 12), 12), 1]);
  expect(confidenceInterval(counts('0/12'))).toEqual([0, expect.closeTo(1 - 0.025 ** (1 / 12), 12)]);
  const chance = (passes, rate) =>
    passes.reduce((sum, k) => sum + Number(choose(7, k)) * rate ** k * (1 - rate) ** (7 - k), 0);
  const [low, high] = confidenceInterval(counts('5/7'));
  expectClose(chance([5, 6, 7], low), 0.025);
  expectClose(chance([0, 1, 2, 3, 4, 5], high), 0.025);
});

test('pass^k is the share of k-subsets of attempts that all pass, averaged over measured cases', () => {
  expect(passK(['3/3', '2/4', '0/0'].map((each) => counts(each)))).toEqual({
    1: 0.75,
    2: expect.closeTo((1 + 1 / 6) / 2, 12),
    3: 0.5,
  });
  expect(passK([])).toEqual({});
});

test.each([
  ['0/5', '5/5', 'before'],
  ['0/5', '4/5', 'before'],
  ['0/5', '3/5', undefined],
  ['0/5', '1/5', 'now'],
  ['10/20', '5/5', undefined],
  ['10/20', '10/10', 'before'],
])('after 12/12 became %s, %s on another harness is like: %s', (now, other, like) => {
  expect(findResemblance(counts(other), sample('12/12', now))).toBe(like);
});
