import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gateCase, play } from './play.ts';

const pattern = (letters) => fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength: 8 });

const baseline = fc.constantFrom(1, 3, 12).chain((runs) =>
  fc.record({
    passes: fc.oneof(fc.constant(runs), fc.nat(runs)),
    runs: fc.constant(runs),
    errors: fc.constant(0),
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
        onBase: does,
      }),
      { minLength: 1, maxLength: 10 },
    )
    .map((cases) => cases.map((each, index) => ({ ...each, id: `case-${index}` })));

const graded = fc.oneof(fc.constant('p'), pattern('pppf'), pattern('pf'));
const anything = fc.oneof({ arbitrary: graded, weight: 6 }, pattern('ppppfaax'), pattern('pppppf-'));
const bar = fc.constantFrom(undefined, 0.5, 0.8, 1);
const settings = fc.record({
  runs: fc.integer({ min: 1, max: 5 }),
  confirm: fc.constantFrom(0, 1, 4, 17, 60),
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

test('a case that fell short never yields a pass', () => {
  holds(casesOf(anything), settings, fc.constantFrom('x', '-'), (cases, rules, fault) => {
    expect(play(cases.with(0, { ...cases[0], does: fault }), rules).verdict).not.toBe('pass');
    const { verdict, tallies } = play(cases, rules);
    if (verdict === 'pass') expect([...tallies.head.values()].filter(({ short }) => short)).toEqual([]);
  });
});

test('the gate ends, within the cap, and never asks again of a case that was stopped', () => {
  holds(casesOf(anything), settings, (cases, rules) => {
    const { requests, verdict, reasons } = play(cases, rules);
    for (const { before, count } of requests.filter(({ side }) => side === 'head')) {
      expect(before.short).not.toBe('stopped');
      expect(count).toBeGreaterThan(0);
      expect(before.runs + count).toBeLessThanOrEqual(rules.runs + rules.confirm);
    }
    expect(reasons.length === 0).toBe(verdict === 'pass');
  });
});

test('cases that pass every attempt pass the gate in one round', () => {
  holds(casesOf(fc.constant('p')), settings, (cases, rules) => {
    expect(play(cases, rules)).toMatchObject({ verdict: 'pass', warnings: [], rounds: 1 });
  });
});

test('a passing case that misses every attempt always fails the gate', () => {
  holds(casesOf(graded), settings, baseline, (cases, rules, counts) => {
    fc.pre(counts.passes * 2 > counts.runs);
    const { verdict, changes } = play(cases.with(0, { ...cases[0], baseline: counts, does: 'f', onBase: 'p' }), rules);
    expect([verdict, changes.get('case-0')]).toEqual(['fail', 'flip']);
  });
});

test('a shard makes the first attempts that one machine would, and only of its own cases', () => {
  holds(casesOf(anything), settings, (cases, rules) => {
    const only = new Set(cases.filter((_, index) => index % 2 === 0).map(({ id }) => id));
    const [shard, whole] = [play(cases, rules, { only }), play(cases, rules)];
    expect(new Set(shard.requests.map(({ id }) => id))).toEqual(only);
    for (const id of only) {
      const [fewer, more] = [shard, whole]
        .map(({ requests }) => requests.filter((each) => each.id === id))
        .sort((a, b) => a.length - b.length);
      if (whole.verdict === 'pass' && shard.verdict === 'pass') expect(more[0]).toEqual(fewer[0]);
    }
  });
});

test('the change is never blamed when the base does the very same', () => {
  holds(casesOf(pattern('p')), pattern('pf'), (cases, letter) => {
    const same = cases.map((each) => ({ ...each, does: letter[0], onBase: letter[0] }));
    expect([...play(same).attributions.values()].map(({ cause }) => cause)).not.toContain('pr');
  });
});

test('an unchanged case gets its first round and no more, and nothing is held against it', () => {
  holds(casesOf(anything), casesOf(pattern('pfa')), settings, (others, same, rules) => {
    const unchanged = same.map((each) => ({ ...each, id: `same-${each.id}`, isUnchanged: true, firstRound: 4 }));
    expect(play(unchanged, { ...rules, limits: { cost: 1.1 } }).verdict).toBe('pass');
    const { requests, findings } = play([...others, ...unchanged], rules);
    const asked = requests.filter(({ id }) => id.startsWith('same')).map(({ side, count }) => `${side} ${count}`);
    expect(asked).toEqual(same.map(() => 'head 4'));
    expect(findings.filter(({ subject }) => subject.startsWith('same'))).toEqual([]);
  });
});

test('a first round that is given is made whole, and a broken case still fails', () => {
  const { requests, codes } = play([gateCase('a', 'f', { firstRound: 12 }), gateCase('b')]);
  expect([requests[0].count, codes]).toEqual([12, ['flip a']]);
});
