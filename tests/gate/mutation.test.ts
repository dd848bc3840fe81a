import { describe, expect, it } from 'vitest';
import { drawSuite, driveProbes, simulate } from '../../bench/mutation/simulate.ts';
import { tuned } from '../../bench/suites.ts';
import { interleave } from '../../src/flows/mutate/search/steps.ts';
import { searchRules } from '../../src/flows/mutate/search/suite-search.ts';
import { runTrial } from '../../src/flows/mutate/search/trial.ts';
import { seededRandom, simulateAttempts, simulateSteps } from '../../src/gate/simulate.ts';

/** Each case is a function of `has(rule)` and the version. It returns a boolean, `error`, `errors` or `stopped`. */
function search(rules, behaviours, { width = 16 } = {}) {
  const all = [...Array(rules).keys()];
  const cases = Object.keys(behaviours).map((id) => ({ id, lists: [all] }));
  const steps = searchRules({ rules, cases, runs: 3, width });
  let attempts = 0;
  const attempt = (id, version, count) => {
    const outcome = behaviours[id]((rule) => version === 'project' || !version.includes(rule), version, attempts);
    attempts += count;
    if (outcome === 'errors' || outcome === 'stopped') return { attempts: [], short: outcome };
    return { attempts: Array(count).fill({ outcome: outcome === 'error' ? outcome : outcome ? 'pass' : 'fail' }) };
  };
  const { result } = simulateSteps(steps, attempt);
  const found = result.rules.map((rule) => (rule.status === 'caught' ? rule.id : (rule.gap ?? '-')));
  return { found: found.join(' '), roles: Object.fromEntries(result.roles), attempts };
}

describe('the search for guarded rules', () => {
  it('finds every rule of a case that guards several', () => {
    const { found, roles } = search(8, { a: (has) => has(0) && has(3) && has(7), b: (has) => has(4), c: () => true });
    expect(found).toBe('a - - a b - - a');
    expect(roles).toEqual({ a: 'guards', b: 'guards', c: 'idle' });
  });

  it.each([1, 16])('does not call a case idle because another caught its rule first (%i at once)', (width) => {
    const { found, roles } = search(4, { a: (has) => has(1), b: (has) => has(1), c: () => true }, { width });
    expect(found).toBe('- a - -');
    expect(roles).toEqual({ a: 'guards', b: 'guards', c: 'idle' });
  });

  it('lets each of two rules that say the same survive, and names the case that needs one of them', () => {
    const { found, roles } = search(8, { a: (has) => (has(1) || has(6)) && has(4) });
    expect(found).toBe('- - - - a - - -');
    expect(roles).toEqual({ a: 'overlaps' });
  });

  it('catches an exception, which a case needs only while the rule before it is there', () => {
    for (let rule = 1; rule < 9; rule++) {
      const { found } = search(9, { a: (has) => has(rule) || !has(rule - 1) });
      expect(found.split(' ').indexOf('a')).toBe(rule);
    }
  });

  it('stays affordable when a case fails without any five rules', () => {
    const { found, attempts } = search(40, { a: (_, version) => version === 'project' || version.length < 5 });
    expect(found).not.toMatch(/[^- ]/);
    expect(attempts).toBeLessThan(600);
  });

  it('learns nothing from a case that fails anyway', () => {
    expect(search(2, { a: () => false })).toMatchObject({ found: 'no_case no_case', roles: { a: 'flaky' } });
    expect(search(2, { a: () => false, b: (has) => has(1) }).found).toBe('- b');
  });

  it('finds just the rules that a case needs, also once its search makes several attempts at once', () => {
    const random = seededRandom(1);
    for (let round = 0; round < 100; round++) {
      const needed = [...Array(40).keys()].map(() => random() < 0.15);
      const { found } = search(40, { a: (has) => needed.every((isNeeded, rule) => !isNeeded || has(rule)) });
      expect(found).toBe(needed.map((isNeeded) => (isNeeded ? 'a' : '-')).join(' '));
    }
  });

  it('catches nothing with a case that fails in every copy', () => {
    const result = search(2, { a: (_, version) => version === 'project', b: () => true });
    expect(result).toMatchObject({ found: 'open_case open_case', roles: { a: 'broken_copy' } });
  });

  it('does not count a crash as noticing', () => {
    expect(search(3, { a: (has) => has(1) || 'error', b: (has) => has(2) }).found).toBe('- broken b');
  });

  it.each(['error', 'errors', 'stopped'])('lets no rule survive while a case ends with %s', (outcome) => {
    expect(search(2, { a: (has) => has(0), b: () => outcome }, { width: 1 }).found).toBe('a open_case');
  });

  it('never catches a rule, or lets one survive, whenever an outage begins', () => {
    for (let start = 0; start < 8; start++) {
      const { found } = search(8, { a: (_has, _version, attempts) => attempts < start - 3 || 'error' });
      expect(found).not.toMatch(/(^| )[a-]( |$)/);
    }
  });

  it('finishes when a case that another one waits for is cut short in its trial', () => {
    const cutInTrial = (has, version) => (version.length === 0 ? 'errors' : has(0));
    expect(search(1, { a: cutInTrial, b: (has) => has(0) }).found).toBe('b');
  });

  it('confirms at most 1 in 100 trials between equal versions, even for a coin', () => {
    const trials = interleave([...Array(20_000).keys()], 100, () => runTrial('a', [[], [0]]));
    const { result } = driveProbes(trials, () => 0.5, seededRandom(1));
    expect(result.filter((trial) => trial.result === 'fell').length).toBeLessThan(200);
  });

  it('does not pay again and again for a rule that several cases need', () => {
    expect(simulate({ shape: tuned, guarded: 20, guards: 3 }, 30).attempts).toBeLessThan(830);
  });

  it('classes a noisy suite rightly with a fifth of the attempts', () => {
    const { attempts, right } = simulate({ shape: tuned, guarded: 20 }, 4);
    expect(attempts).toBeLessThan(960);
    expect(right / 40).toBeGreaterThan(0.95);
  });
});

it('keeps the share of the work that it shows close to the true one', () => {
  const random = seededRandom(1);
  const { cases, getRate } = drawSuite({ shape: tuned, guarded: 20 }, random);
  let [asked, toCome] = [0, 0];
  const shown = [];
  const steps = searchRules({ rules: 40, cases, runs: 3, width: 16, foresee: (change) => (toCome += change) });
  simulateSteps(steps, (id, version, count) => {
    asked += count;
    shown.push([asked, asked / (asked + toCome)]);
    return simulateAttempts(count, getRate(id, version), random);
  });
  expect(toCome).toBe(0);
  expect(Math.max(...shown.map(([done, share]) => Math.abs(share - done / asked)))).toBeLessThan(0.25);
});
