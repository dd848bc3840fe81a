import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { watch } from '../../bench/drift/watch.ts';
import { noHistory } from '../../src/core/history.ts';
import { defaultRules } from '../../src/core/policy.ts';
import { assessNight, unmeasuredNight } from '../../src/flows/drift/rule/assess.ts';
import { compareCost } from '../../src/flows/drift/rule/cost.ts';
import { addNight, addToHistory } from '../../src/gate/drift/incident.ts';
import { seededRandom } from '../../src/gate/simulate.ts';
import { playAlone } from './play.ts';

const ids = Array.from({ length: 40 }, (_, index) => `c${index}`);

/**
 * Nights of 40 cases that passed 12 of 12 in the baseline. `first` gives first-round passes of 3 where they are not 3,
 * and `later` the [passes, runs] of a case's further attempts, which by default are 9 passes.
 */
function nights() {
  let history = noHistory;
  const record = (assessed) => {
    const step = addToHistory(history, { id: assessed.at, ...assessed });
    history = step.history;
    return { ...step, status: assessed.status, codes: assessed.findings.map(({ code }) => code) };
  };
  const at = () => new Date(Date.UTC(2027, 0, history.nights.length + 1)).toISOString();
  const night = ({
    first = {},
    later = {},
    baseline = 'old',
    stamp = '',
    recorded = {},
    holdouts = [],
    faults = [],
    bar = 0.5,
  } = {}) => {
    const cases = ids.map((id) => ({
      id,
      category: 'all',
      identity: id,
      stamp: id + stamp,
      holdout: holdouts.includes(id),
      baseline: { passes: recorded[id] ?? 12, runs: 12, errors: 0 },
      first: { passes: first[id] ?? 3, runs: 3 },
    }));
    const tallies = new Map(
      cases.map(({ id, first }) => {
        const [passes, runs] = later[id] ?? [9, 9];
        return [id, { passes: first.passes + passes, runs: 3 + runs, errors: 0 }];
      }),
    );
    const rules = { ...defaultRules, bars: { overall: 0.5, default: bar, categories: {} } };
    const letters = (passes, runs) => 'f'.repeat(runs - passes) + 'p'.repeat(passes);
    const does = ({ id, first }) => letters(first.passes, 3) + letters(...(later[id] ?? [9, 9])).repeat(9);
    const { decision } = playAlone(
      cases.map((each) => ({ ...each, does: does(each) })),
      { bars: rules.bars, runs: 3 },
    );
    return record(assessNight({ at: at(), baseline, rules, cases, tallies, decision, faults, gaps: [] }, history));
  };
  const outage = () => record(unmeasuredNight(at(), [{ code: 'unauthorized', subject: 'run', message: '401' }]));
  return { night, outage };
}

const oneMissEach = (count) => Object.fromEntries(ids.slice(0, count).map((id) => [id, 2]));
const broken = { first: { c0: 0 }, later: { c0: [0, 9] } };

describe('a fall in the overall rate', () => {
  test('is reported the same night when it is large, although every bar holds', () => {
    expect(nights().night({ first: oneMissEach(8) }).codes).toEqual(['overall_drop']);
  });

  test('is reported once nights are pooled when it is slight, and dated from its first night', () => {
    const { night } = nights();
    night();
    const steps = [1, 2, 3].map(() => night({ first: oneMissEach(4) }));
    expect(steps.map(({ event }) => event)).toEqual(['quiet', 'opened', 'continued']);
    expect(steps[1].incident.since).toBe('2027-01-02T00:00:00.000Z');
  });

  test.each(['baseline', 'stamp'])('is not pooled across a change of %s', (key) => {
    const { night } = nights();
    expect([1, 2, 3].map((n) => night({ first: oneMissEach(4), [key]: `v${n}` }).event)).toEqual([
      'quiet',
      'quiet',
      'quiet',
    ]);
  });

  test('counts first rounds only, since further attempts went to the cases that missed', () => {
    const later = { c0: [12, 17], c1: [12, 17] };
    expect(nights().night({ first: oneMissEach(2), later }).codes).toEqual([]);
  });

  test('is not raised again from the nights before its recovery', () => {
    const { night } = nights();
    const steps = [{ first: oneMissEach(30) }, {}, {}, {}].map(night);
    expect(steps.map(({ event }) => event)).toEqual(['opened', 'closed', 'quiet', 'quiet']);
  });
});

test('hold-outs that slip alone are overfitting; slipping with the tuned cases they are not', () => {
  const holdouts = ids.slice(0, 10);
  const after = (first) => {
    const { night } = nights();
    return [1, 2, 3].map(() => night({ first, holdouts })).at(-1).codes;
  };
  expect(after(oneMissEach(10))).toEqual(['overfitting']);
  expect(after(oneMissEach(40))).toEqual(['overall_drop']);
});

describe('tuned cases that gain from one baseline to the next', () => {
  const holdouts = ids.slice(0, 10);
  const failing = (names, passes = 0) => Object.fromEntries(names.map((id) => [id, passes]));
  const state = (baseline, names) => ({
    baseline,
    holdouts,
    recorded: failing(names),
    first: failing(names),
    later: failing(names, [0, 9]),
  });

  test('are overfitting when the hold-outs stay behind, until a baseline accepts that', () => {
    const behind = ids.slice(0, 4);
    const steps = [
      state('first', [...behind, ...ids.slice(28)]),
      state('tuned', behind),
      state('accepted', behind),
      state('accepted', behind),
    ].map(nights().night);
    expect(steps.map(({ codes }) => codes)).toEqual([[], ['overfitting'], [], []]);
  });

  test('are not when they only catch up', () => {
    expect([state('first', ids.slice(28)), state('tuned', [])].map(nights().night).at(-1).codes).toEqual([]);
  });
});

describe('an incident', () => {
  test('does not close on a lucky first round', () => {
    const { night } = nights();
    night(broken);
    expect(night({ later: { c0: [0, 0] } })).toMatchObject({ event: 'continued', status: 'alert' });
    expect(night({ later: { c0: [6, 9] } })).toMatchObject({ event: 'continued', status: 'alert' });
    expect(night().event).toBe('closed');
  });

  test('over a 100% bar does not close while the case still misses', () => {
    const steps = [broken, { later: { c0: [8, 9] } }, {}].map((state) => ({ ...state, bar: 1 })).map(nights().night);
    expect(steps.map(({ event }) => event)).toEqual(['opened', 'continued', 'closed']);
  });

  test('outlives an unmeasured night, and ends with a new baseline only if that one holds', () => {
    const { night, outage } = nights();
    night(broken);
    expect(outage().incident.findings).toHaveLength(2);
    expect(night({ ...broken, baseline: 'new' }).event).toBe('continued');
    expect(night({ baseline: 'newer', later: { c0: [0, 0] } }).incident.closed.why).toBe('new_baseline');
  });

  test('that returns at once is the same one, and then needs three good nights running', () => {
    const steps = [broken, {}, broken, {}, broken, {}, {}, {}].map(nights().night);
    expect(steps.map(({ event }) => event).join(' ')).toBe(
      'opened closed reopened continued continued continued continued closed',
    );
    expect(new Set(steps.map(({ incident }) => incident.id)).size).toBe(1);
  });

  test('that began with a broken suite ends as recovered, not as a new baseline', () => {
    const { night, outage } = nights();
    outage();
    expect(night().incident.closed.why).toBe('recovered');
  });

  test('that returns later is a new one', () => {
    expect([broken, {}, {}, {}, broken].map(nights().night).at(-1).event).toBe('opened');
  });

  test('opens for a drifting judge, and closes when it is steady', () => {
    const faults = [{ code: 'judge_drift', subject: 'judge', message: 'The judge has drifted.' }];
    expect([{ faults }, {}].map(nights().night).map(({ event }) => event)).toEqual(['opened', 'closed']);
  });
});

test('one runaway attempt is no rise in cost, and an unknown price is not compared', () => {
  const spent = (...tokens) => ({
    baseline: { passes: 12, runs: 12, errors: 0 },
    baselineSpend: { tokens: 100, usd: 0.01, duration_ms: 1 },
    attempts: {
      head: tokens.map((amount) => ({ outcome: 'pass', tokens: amount, usd: null, duration_ms: 1 })),
      base: [],
    },
  });
  const compare = (cases, limits = {}) => compareCost(cases, { ...defaultRules, limits });
  expect(compare([spent(100, 100, 5000), spent(100, 100, 100)]).rise).toBeUndefined();
  expect(compare([spent(140, 140, 140)])).toEqual({ rise: undefined, back: false });
  expect(compare([spent(140, 140, 140)], { tokens: 1.2 }).rise).toBeDefined();
  expect(compare([spent(400, 410, 390), spent(100, 100, 100)]).rise?.message).toContain('250 tokens');
});

test('nights added in any order, and more than once, make the same history', () => {
  const all = Array.from({ length: 20 }, (_, n) => ({ id: `n${n}`, at: `2027-01-${10 + (n >> 1)}`, counts: {} }));
  const inOrder = all.reduce(addNight, []);
  expect(inOrder.filter(({ counts }) => counts)).toHaveLength(14);
  const orders = fc.shuffledSubarray([...all, ...all], { minLength: 40 });
  fc.assert(
    fc.property(orders, (order) => void expect(order.reduce(addNight, [])).toEqual(inOrder)),
    { seed: 1 },
  );
});

test('the simulation reports a fall by a fifth, and nothing before it', () => {
  const rates = { tuned: new Array(40).fill(0.99), holdouts: [] };
  const fallen = { ...rates, tuned: rates.tuned.map((rate) => rate * 0.8) };
  expect([rates, rates, fallen].map(watch(seededRandom(1), rates)).map(({ alert }) => alert)).toEqual([
    false,
    false,
    true,
  ]);
});
