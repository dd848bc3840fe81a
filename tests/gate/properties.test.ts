import fc from 'fast-check';
import { expect, test } from 'vitest';
import { play } from './play.ts';

const pattern = (letters) => fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength: 8 });

const baseline = fc.constantFrom(1, 3, 12).chain((runs) =>
  fc.record({
    passes: fc.oneof(fc.constant(runs), fc.nat(runs)),
    runs: fc.constant(runs),
    errors: fc.constantFrom(0, 0, 2),
  }),
);

const casesOf = (does) =>
  fc
    .array(
      fc.record({
        category: fc.constantFrom('a', 'b', 'constructor'),
        baseline: fc.option(baseline, { nil: undefined }),
        waived: fc.boolean(),
        does,
      }),
      { minLength: 1, maxLength: 10 },
    )
    .map((cases) => cases.map((each, index) => ({ ...each, id: `case-${index}` })));

const graded = fc.oneof(fc.constant('p'), pattern('pppf'), pattern('pf'));
const anything = fc.oneof({ arbitrary: graded, weight: 6 }, pattern('ppppfajx'), pattern('pppppf-'));
const bar = fc.constantFrom(undefined, 0.5, 0.8, 1);
const settings = fc.record({
  runs: fc.integer({ min: 1, max: 5 }),
  confirm: fc.constantFrom(0, 1, 4, 17, 17),
  on_unresolved: fc.constantFrom('warn', 'fail'),
  bars: fc.record({ overall: bar, default: bar, categories: fc.constantFrom({}, { a: 1 }) }),
});

const holds = (...property) => fc.assert(fc.property(...property), { seed: 5, numRuns: 300 });

test('the order of cases never matters', () => {
  const shuffled = casesOf(anything).chain((cases) =>
    fc.tuple(fc.constant(cases), fc.shuffledSubarray(cases, { minLength: cases.length })),
  );
  holds(shuffled, settings, ([cases, others], rules) => {
    const [one, other] = [play(cases, rules), play(others, rules)];
    expect(other.decision).toEqual(one.decision);
    expect(other.tallies).toEqual(one.tallies);
  });
});

test('the order of attempts within each round never matters', () => {
  holds(casesOf(graded), settings, (cases, rules) => {
    const one = play(cases, rules);
    const backwards = cases.map((each) => {
      const own = one.rounds.flat().filter(({ id }) => id === each.id);
      const attempts = [...each.does.repeat(30)];
      const rounds = own.map(({ before, count }) => attempts.slice(before.runs, before.runs + count).reverse());
      return { ...each, does: rounds.flat().join('') };
    });
    expect(play(backwards, rules).decision).toEqual(one.decision);
  });
});

test('a case that fell short never yields a pass', () => {
  holds(casesOf(anything), settings, fc.constantFrom('a', 'j', 'x', '-'), (cases, rules, fault) => {
    expect(play(cases.with(0, { ...cases[0], does: fault }), rules).verdict).not.toBe('pass');
    const { verdict, tallies } = play(cases, rules);
    if (verdict === 'pass') expect([...tallies.values()].filter(({ short }) => short)).toEqual([]);
  });
});

test('the gate ends, within the cap, and never asks again of a case that fell short', () => {
  holds(casesOf(anything), settings, (cases, rules) => {
    const { rounds, verdict, reasons } = play(cases, rules);
    for (const { before, count } of rounds.flat()) {
      expect(before.short).toBeUndefined();
      expect(count).toBeGreaterThan(0);
      expect(before.runs + count).toBeLessThanOrEqual(rules.runs + rules.confirm);
    }
    expect(reasons.length === 0).toBe(verdict === 'pass');
  });
});

test('cases that pass every attempt pass the gate in one round', () => {
  holds(casesOf(fc.constant('p')), settings, (cases, rules) => {
    expect(play(cases, rules)).toMatchObject({ verdict: 'pass', warnings: [], rounds: { length: 1 } });
  });
});

test('a passing case that misses every attempt always fails the gate', () => {
  holds(casesOf(graded), settings, baseline, (cases, rules, counts) => {
    fc.pre(counts.passes * 2 > counts.runs);
    const { verdict, changes } = play(cases.with(0, { ...cases[0], baseline: counts, does: 'f' }), rules);
    expect([verdict, changes.get('case-0')]).toEqual(['fail', 'flip']);
  });
});

test('shards, then one machine to finish, decide as one machine does', () => {
  holds(casesOf(anything), settings, (cases, rules) => {
    const tallies = new Map();
    for (const part of [0, 1]) {
      const mine = new Set(cases.filter((_, index) => index % 2 === part).map(({ id }) => id));
      const shard = play(cases, rules, { mine });
      expect([...shard.tallies.keys()]).toEqual([...mine]);
      for (const [id, tally] of shard.tallies) tallies.set(id, tally);
    }
    expect(play(cases, rules, { tallies }).decision).toEqual(play(cases, rules).decision);
  });
});
