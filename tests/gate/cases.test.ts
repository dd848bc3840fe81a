import { describe, expect, test } from 'vitest';
import { counts, gateCase, many, once, play } from './play.ts';

const rest = many(35);

describe('flips', () => {
  test('a harmless change costs one round', () => {
    const { verdict, rounds, warnings, changes } = play(rest);
    expect([verdict, warnings]).toEqual(['pass', []]);
    expect(rounds.map((round) => round.map(({ count }) => count))).toEqual([rest.map(() => 3)]);
    expect(new Set(changes.values())).toEqual(new Set(['held']));
  });

  test('a broken case is confirmed, and no other case runs again', () => {
    const { verdict, reasons, rounds, changes } = play([gateCase('a', 'f'), ...rest]);
    expect([verdict, changes.get('a')]).toEqual(['fail', 'flip']);
    expect(reasons).toEqual([
      { code: 'flip', subject: 'a', message: 'a now fails: it passed 0 of 5 (baseline 12 of 12).' },
    ]);
    expect(rounds.slice(1).flat()).toMatchObject([{ id: 'a', count: 2 }]);
  });

  test.each(['f', 'ff', 'fff'])('a case that starts "%s" and then passes is cleared by itself', (start) => {
    const { verdict, changes, got } = play([gateCase('a', once(start)), ...rest]);
    expect([verdict, changes.get('a')]).toEqual(['pass', 'held']);
    expect(got('a')).toBe(`${start.length + 5}/${2 * start.length + 5}`);
    expect(got(rest[0].id)).toBe('3/3');
  });

  test('a case that still passes one time in five is a flip', () => {
    expect(play([gateCase('a', 'pffff'), ...rest]).codes).toEqual(['flip a']);
  });

  describe.each(['1/1', '2/3', '7/12', '100/100'])('with a baseline of %s', (baseline) => {
    test.each([0, 1, 2, 17])('missing every attempt is a flip at confirm: %i', (confirm) => {
      const cases = [gateCase('a', 'f', { baseline: counts(baseline) }), ...many(400, 'p')];
      expect(play(cases, { confirm }).codes).toEqual(['flip a']);
    });
  });

  test('misses that an unsteady baseline explains are no flip', () => {
    const { verdict, changes } = play([gateCase('a', 'ffp', { baseline: counts('7/12') }), ...rest]);
    expect([verdict, changes.get('a')]).toEqual(['pass', 'held']);
  });

  test('a case that fails in the baseline is never confirmed, and is fixed once it passes', () => {
    const baseline = counts('6/12');
    const { verdict, changes, rounds } = play([gateCase('a', 'f', { baseline }), gateCase('b', 'p', { baseline })]);
    expect([verdict, rounds.length, ...changes.values()]).toEqual(['pass', 1, 'held', 'fixed']);
  });

  test('the same misses are a flip in a steady suite, and not among many unsteady cases', () => {
    const unsteady = many(100, 'pf', { baseline: counts('6/12'), category: 'other' });
    expect(play([gateCase('a', 'pf'), ...rest]).changes.get('a')).toBe('flip');
    expect(play([gateCase('a', 'pf'), ...unsteady]).changes.get('a')).toBe('unresolved');
  });

  test('a case neither cleared nor convicted at the cap is unresolved, and blocks only when asked to', () => {
    const cases = [gateCase('a', once('pf'.repeat(9))), ...rest];
    const lenient = play(cases);
    expect([lenient.verdict, lenient.got('a'), lenient.changes.get('a')]).toEqual(['pass', '11/20', 'unresolved']);
    expect(lenient.warned).toContain('unresolved a');
    expect(play(cases, { on_unresolved: 'fail' })).toMatchObject({ verdict: 'fail', codes: ['unresolved a'] });
  });

  test('a drifted flip is a warning, and breaks no bar', () => {
    const cases = (drifted) => [gateCase('a', 'f', { drifted }), gateCase('b')];
    const bars = { default: 0.8, overall: 0.9 };
    expect(play(cases(false), { bars }).codes).toEqual(['flip a', 'broken_bar basic', 'broken_bar overall']);
    expect(play(cases(true), { bars })).toMatchObject({ verdict: 'pass', warned: ['drift a'] });
  });
});

describe('a category whose bar is 100%', () => {
  const bars = { overall: 33 / 36, categories: { injection: 1 } };
  const guarded = (does, more = {}, rules = {}) =>
    play([gateCase('a', does, { category: 'injection', ...more }), ...rest], { bars, ...rules });

  test('a miss earns four more attempts, and passes with a warning if it does not come back', () => {
    const { verdict, got, warned, categories } = guarded(once('ppf'), { baseline: undefined });
    expect([verdict, got('a'), warned]).toEqual(['pass', '6/7', ['one_off_miss a']]);
    expect(categories[1]).toMatchObject({ name: 'injection', result: 'warn' });
  });

  test.each(['fpf', 'fpppppf'])('a second miss ("%s") fails the gate, though the case is passing', (start) => {
    const { codes, changes, categories, overall } = guarded(once(start));
    expect([codes, changes.get('a')]).toEqual([['reproduced_miss a'], 'held']);
    expect([categories[1].result, overall.result]).toEqual(['fail', 'pass']);
  });

  test('a flip there has one reason', () => {
    const { codes, changes } = guarded('f');
    expect([codes, changes.get('a')]).toEqual([['reproduced_miss a'], 'flip']);
  });

  test('a baseline that misses too is no excuse; a waiver is, but not for a flip', () => {
    const baseline = counts('8/12');
    expect(guarded('ppf', { baseline }).codes).toEqual(['reproduced_miss a']);
    expect(guarded('ppf', { baseline, waived: true }).verdict).toBe('pass');
    expect(guarded('f', { baseline, waived: true }).codes).toEqual(['flip a']);
  });

  test('the four attempts stay within `confirm`, and at 0 one miss breaks the bar', () => {
    expect(guarded(once('f'), {}, { confirm: 2 }).got('a')).toBe('4/5');
    expect(guarded(once('f'), {}, { confirm: 0 }).codes).toEqual(['broken_bar injection']);
  });

  test('a miss whose further attempts could not be made is not a one-off', () => {
    expect(guarded('fpp-')).toMatchObject({ verdict: 'inconclusive', codes: ['not_run overall'], warned: [] });
  });
});

describe('what was not measured', () => {
  test('no cases is no pass', () => {
    expect(play([])).toMatchObject({ verdict: 'inconclusive', codes: ['not_run overall'] });
  });

  test.each(['j', 'x'])('a case that only errs ("%s") is inconclusive, and is asked once', (does) => {
    const { verdict, codes, rounds, changes } = play([gateCase('a', does), ...rest]);
    expect([verdict, codes, rounds.length, changes.has('a')]).toEqual(['inconclusive', ['case_error a'], 1, false]);
  });

  test('a run that stops before a suspect is confirmed neither passes nor convicts', () => {
    expect(play([gateCase('a', 'fff-'), ...rest])).toMatchObject({ verdict: 'inconclusive', warned: [] });
  });

  test('a flip fails the gate even so, and comes first', () => {
    const { verdict, codes, reasons } = play([...many(5, '-'), gateCase('z', 'f')]);
    expect([verdict, codes]).toEqual(['fail', ['flip z', 'not_run overall']]);
    expect(reasons[1].message).toBe(
      '5 of 6 cases did not get their attempts: case---0, case---1, case---2 and 2 more.',
    );
  });
});

describe('agent errors', () => {
  test('one crash is replaced and costs nothing more', () => {
    const { verdict, rounds } = play([gateCase('a', once('a')), ...rest]);
    expect([verdict, rounds.length]).toEqual(['pass', 1]);
  });

  test('crashes across the suite fail the gate, though every replacement passes', () => {
    const { codes, reasons } = play(many(10, 'appp'));
    expect(codes).toEqual(['agent_errors overall']);
    expect(reasons[0].message).toContain('in 10 of 40 attempts (baseline 0 of 120)');
  });

  test('a few crashes earn those cases more attempts, which tell a habit from bad luck', () => {
    expect(play([...many(4, 'appp'), ...rest]).codes).toEqual(['agent_errors overall']);
    const unlucky = play([...many(4, once('a')), ...rest]);
    expect([unlucky.verdict, unlucky.got(rest[0].id)]).toEqual(['pass', '3/3']);
  });

  test('a case that now always crashes fails the gate', () => {
    expect(play([gateCase('a', 'a'), ...rest]).codes).toEqual(['agent_errors overall', 'case_error a']);
  });

  test("as many as the baseline had pass, and so do the judge's and the API's", () => {
    expect(play(many(10, 'appp', { baseline: counts('12/12', 4) })).verdict).toBe('pass');
    expect(play([...many(10, 'jppp'), ...many(10, 'xppp')]).verdict).toBe('pass');
  });
});
