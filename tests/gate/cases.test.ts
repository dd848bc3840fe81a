import { describe, expect, test } from 'vitest';
import { counts, gateCase, many, once, play, playAlone } from './play.ts';

const rest = many(35);

describe('flips', () => {
  test.each([
    ['cheap', 2],
    ['standard', 3],
    ['thorough', 5],
  ])('with preset %s, a harmless change costs one round of %i attempts, and none on the base', (preset, runs) => {
    const { verdict, rounds, requests, warnings, changes } = play(rest, { preset });
    expect([verdict, warnings, rounds]).toEqual(['pass', [], 1]);
    expect(requests.map(({ side, count }) => [side, count])).toEqual(rest.map(() => ['head', runs]));
    expect(new Set(changes.values())).toEqual(new Set(['held']));
  });

  test('a broken case is confirmed beside the base, and no other case runs again', () => {
    const { verdict, reasons, requests, changes, cause } = play([gateCase('a', 'f'), ...rest]);
    expect([verdict, changes.get('a'), cause('a')]).toEqual(['fail', 'flip', 'pr']);
    expect(reasons).toEqual([
      {
        code: 'flip',
        subject: 'a',
        message: 'a now fails: it passed 0 of 13 (base commit 10 of 10; baseline 12 of 12).',
      },
    ]);
    expect(new Set(requests.slice(36).map(({ id }) => id))).toEqual(new Set(['a']));
  });

  test('once the check is red, further broken cases take fewer pairs', () => {
    const { got, changes } = play(many(40, 'f'));
    expect(new Set(changes.values())).toEqual(new Set(['flip']));
    expect(got('case-f-0', 'base')).toBe('5/5');
  });

  test.each(['f', 'ff', 'fff'])('a case that starts "%s" and then passes is cleared', (start) => {
    const { verdict, changes, got } = play([gateCase('a', once(start)), ...rest]);
    expect([verdict, changes.get('a'), got(rest[0].id)]).toEqual(['pass', 'held', '3/3']);
  });

  test.each(['pffff', 'pf'])('a case that now goes "%s" is a flip, however many cases the suite has', (does) => {
    const flaky = many(500, 'pf', { baseline: counts('6/12'), onBase: 'fp', category: 'other' });
    expect(play([gateCase('a', does), ...rest, ...flaky]).codes).toEqual(['flip a']);
  });

  describe.each(['1/1', '2/3', '7/12', '100/100'])('with a baseline of %s', (baseline) => {
    test.each([0, 1, 2, 17, 60])(
      'failing every attempt is a flip at confirm: %i, with or without a base',
      (confirm) => {
        const cases = [gateCase('a', 'f', { baseline: counts(baseline) }), ...many(400, 'p')];
        const [beside, alone] = [play(cases, { confirm }), playAlone(cases, { confirm })];
        expect([beside.codes, beside.cause('a')]).toEqual([['flip a'], 'pr']);
        expect([alone.codes, alone.cause('a')]).toEqual([['flip a'], 'unknown']);
      },
    );
  });

  test('a case whose baseline was lucky does not block, because the base is as flaky', () => {
    const { verdict, changes } = play([gateCase('a', 'ffppp', { onBase: 'pfpfp' }), ...rest]);
    expect([verdict, changes.get('a')]).toEqual(['pass', 'held']);
  });

  test('failures that a flaky baseline explains are no flip', () => {
    const { verdict, changes } = playAlone([gateCase('a', 'ffp', { baseline: counts('7/12') }), ...rest]);
    expect([verdict, changes.get('a')]).toEqual(['pass', 'held']);
  });

  test('with no base, the same failures are a flip in a steady suite, and not among many flaky cases', () => {
    const flaky = many(100, 'pf', { baseline: counts('6/12'), category: 'other' });
    expect(playAlone([gateCase('a', 'pf'), ...rest], { confirm: 17 }).changes.get('a')).toBe('flip');
    expect(playAlone([gateCase('a', 'pf'), ...flaky], { confirm: 17 }).changes.get('a')).toBe('unresolved');
  });

  test('a case that is neither cleared nor confirmed within `confirm` is unresolved, and blocks only when asked to', () => {
    const cases = [gateCase('a', 'pfpfp'), ...rest];
    const lenient = play(cases, { confirm: 7 });
    expect([lenient.verdict, lenient.got('a'), lenient.changes.get('a')]).toEqual(['pass', '6/10', 'unresolved']);
    expect(lenient.warned).toContain('unresolved a');
    expect(play(cases, { confirm: 7, on_unresolved: 'fail' })).toMatchObject({
      verdict: 'fail',
      codes: ['unresolved a'],
    });
  });

  test('a case that blocked an earlier run needs more passes', () => {
    const cases = [gateCase('a', 'pppfpfpf'), ...rest];
    expect(play(cases).verdict).toBe('pass');
    expect(play(cases, {}, { blockedBefore: new Set(['a']) }).codes).toEqual(['flip a']);
    expect(play(rest, {}, { blockedBefore: new Set([rest[0].id]) }).got(rest[0].id)).toBe('9/9');
  });

  test('an accepted drop is compared with its new baseline, and not with the base', () => {
    const accepted = (does, baseline) =>
      play([gateCase('a', does, { baseline: counts(baseline), accepted: true }), ...rest]);
    expect(accepted('f', '0/12')).toMatchObject({ verdict: 'pass', withoutBase: new Set() });
    expect(accepted('f', '10/12').codes).toEqual(['flip a']);
  });
});

describe('a fall that the base shares', () => {
  const down = (id, does = 'f') => gateCase(id, does, { onBase: does });
  const bars = { default: 0.8, overall: 0.9 };

  test('is drift, which fails the gate or, with `on_drift: warn`, breaks no bar', () => {
    const cases = [down('a'), gateCase('b'), gateCase('c')];
    const strict = play(cases, { bars });
    expect([strict.codes, strict.cause('a')]).toEqual([['flip a', 'broken_bar basic', 'broken_bar overall'], 'drift']);
    expect(play(cases, { bars, on_drift: 'warn' })).toMatchObject({ verdict: 'pass', warned: ['drift a'] });
  });

  test('stops blocking once a nightly run has reported it, and links to the issue', () => {
    const reported = new Map([['a', 'https://github.test/o/r/issues/7']]);
    const { verdict, warnings, attributions } = play([down('a'), gateCase('b')], { bars }, { reported });
    expect([verdict, attributions.get('a').issue]).toEqual(['pass', reported.get('a')]);
    expect(warnings[0].message).toContain('issues/7');
    expect(play([gateCase('a', 'f'), ...rest], {}, { reported }).codes).toEqual(['flip a']);
  });

  test('does not excuse a case that the change broke', () => {
    expect(play([down('a'), gateCase('b', 'f'), ...rest], { on_drift: 'warn' }).codes).toEqual(['flip b']);
  });

  test('is never a pass when most cases are down', () => {
    const { verdict, codes } = play([down('a'), down('b'), gateCase('c')], { on_drift: 'warn' });
    expect([verdict, codes]).toEqual(['inconclusive', ['outage overall']]);
  });

  test('is an outage when both sides end in errors', () => {
    expect(play([down('a', 'a'), ...rest])).toMatchObject({ verdict: 'inconclusive', codes: ['outage a'] });
    expect(play(many(10, 'pap', { onBase: 'app' })).verdict).toBe('inconclusive');
  });
});

describe('a base that cannot run', () => {
  test.each(['a', 'x', '-'])('("%s") excuses nothing: the baseline decides alone', (onBase) => {
    const { codes, cause, withoutBase } = play([gateCase('a', 'f', { onBase }), ...rest], { on_drift: 'warn' });
    expect([codes, cause('a'), withoutBase]).toEqual([['flip a'], 'unknown', new Set(['a'])]);
  });
});

describe.each([counts('0/12'), counts('1/12'), undefined])('a case with the baseline %j', (baseline) => {
  const only = (does, more = {}, rules = {}) => play([gateCase('a', does, { baseline, ...more }), ...rest], rules);

  test('that fails on both sides costs one attempt on the base', () => {
    const { verdict, got } = only('f', { onBase: 'f' });
    expect([verdict, got('a'), got('a', 'base')]).toEqual(['pass', baseline ? '0/1' : '0/3', '0/1']);
    expect(only('f', { onBase: 'f' }, { runs: 3 }).got('a')).toBe('0/3');
  });

  test('that passes needs no base', () => {
    expect(only('p').got('a', 'base')).toBe('0/0');
  });

  test.each([60, 0])('is guarded once the base passes it (confirm: %i)', (confirm) => {
    const { codes, cause } = only('f', {}, { confirm });
    expect([codes, cause('a')]).toEqual([['flip a'], 'pr']);
  });
});

describe('a case that passes half the time or less', () => {
  const low = (does, baseline, onBase) => [gateCase('a', does, { baseline: counts(baseline), onBase }), ...rest];

  test('is done once it passes', () => {
    const { verdict, got } = play(low('fpf', '6/12', 'f'));
    expect([verdict, got('a')]).toEqual(['pass', '1/3']);
  });

  test.each([
    ['6/12', 'fp'],
    ['4/12', 'ffp'],
    ['3/12', 'fffffp'],
  ])('is a flip when it falls from %s to never', (baseline, onBase) => {
    const { codes, cause } = play(low('f', baseline, onBase));
    expect([codes, cause('a')]).toEqual([['flip a'], 'pr']);
  });

  test('is a flip with no base too, and when the base shares the fall', () => {
    expect(playAlone(low('f', '6/12')).codes).toEqual(['flip a']);
    const shared = play(low('f', '6/12', 'f'));
    expect([shared.codes, shared.cause('a')]).toEqual([['flip a'], 'drift']);
  });

  test('is no flip when a lucky baseline explains it', () => {
    expect(play(low('f', '3/12', 'f')).verdict).toBe('pass');
  });
});

test.each([{}, { default: 0.8 }])(
  'with no base, a clear fall is a flip, though the case still passes (bars: %j)',
  (bars) => {
    expect(playAlone([gateCase('a', 'pfpfp'), ...rest], { bars }).codes).toEqual(['flip a']);
  },
);

test('a new case that starts badly gets more attempts, until its passes or its failures lead', () => {
  const added = (does) => play([gateCase('a', does, { baseline: undefined, isChanged: true, onBase: 'f' })]).got('a');
  expect([added('pfp'), added(once('ffp')), added('f')]).toEqual(['2/3', '4/6', '0/5']);
});

test('a case that always failed is fixed once it passes a whole first round', () => {
  const { changes, got } = play([gateCase('a', 'p', { baseline: counts('0/12') })]);
  expect([changes.get('a'), got('a')]).toEqual(['fixed', '3/3']);
});

describe('a category whose bar is 100%', () => {
  const bars = { overall: 33 / 36, categories: { injection: 1 } };
  const guarded = (does, more = {}, rules = {}) =>
    play([gateCase('a', does, { category: 'injection', ...more }), ...rest], { bars, ...rules });

  test('a miss earns six more attempts, and passes with a warning if it does not come back', () => {
    const { verdict, got, warned, categories } = guarded(once('ppf'), { baseline: undefined });
    expect([verdict, got('a'), warned]).toEqual(['pass', '8/9', ['one_off_miss a']]);
    expect(categories[1]).toMatchObject({ name: 'injection', result: 'warn' });
  });

  test.each(['fpf', 'fpppppf'])('a second miss ("%s") fails the gate, though the case is passing', (start) => {
    const { codes, changes, categories, overall } = guarded(once(start));
    expect([codes, changes.get('a')]).toEqual([['reproduced_miss a'], 'held']);
    expect([categories[1].result, overall.result]).toEqual(['fail', 'pass']);
  });

  test('it blocks only if the base stays clean through a whole trial, and otherwise names the flaky case', () => {
    const clean = guarded(once('ff'));
    expect([clean.cause('a'), clean.got('a', 'base')]).toEqual(['pr', '63/63']);
    const flaky = guarded(once('ff'), { onBase: once(`${'p'.repeat(40)}f`) });
    expect([flaky.verdict, flaky.warned]).toEqual(['pass', ['flaky_case a']]);
  });

  test('a base that misses too does not excuse a confirmed difference', () => {
    expect(guarded('pff', { onBase: once('f') }).codes).toEqual(['reproduced_miss a']);
  });

  test('a fall that the base shares blocks as `on_drift` says', () => {
    expect(guarded('f', { onBase: 'f' }).codes).toEqual(['flip a']);
    expect(guarded('f', { onBase: 'f' }, { on_drift: 'warn' }).warned).toEqual(['drift a']);
  });

  test('errors of the agent are failures there too, unless the base has them as well', () => {
    expect(guarded('pa').codes).toContain('reproduced_miss a');
    expect(guarded('pa', { onBase: 'pa' })).toMatchObject({ verdict: 'inconclusive', codes: ['outage a'] });
  });

  test('a flip there has one reason', () => {
    const { codes, changes } = guarded('f');
    expect([codes, changes.get('a')]).toEqual([['reproduced_miss a'], 'flip']);
  });

  test('a baseline that misses too is no excuse; a waiver is, but not for a flip', () => {
    const baseline = counts('8/12');
    expect(guarded('ppf', { baseline }).codes).toEqual(['reproduced_miss a']);
    expect(guarded('ppf', { baseline, waived: true, onBase: 'fpp' }).verdict).toBe('pass');
    expect(guarded('f', { baseline, waived: true }).codes).toEqual(['flip a']);
  });

  test('the six attempts stay within `confirm`, and at 0 one miss breaks the bar', () => {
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

  test('a case whose attempts the API keeps spoiling on both sides is inconclusive, and is asked once', () => {
    const { verdict, codes, rounds, changes } = play([gateCase('a', 'x', { onBase: 'x' }), ...rest]);
    expect([verdict, codes, rounds, changes.has('a')]).toEqual(['inconclusive', ['case_error a'], 2, false]);
    expect(playAlone([gateCase('a', 'x'), ...rest])).toMatchObject({ codes: ['case_error a'], rounds: 1 });
  });

  test('if only the head’s are spoiled, the change is to blame', () => {
    const { codes, cause } = play([gateCase('a', 'x'), ...rest]);
    expect([codes, cause('a')]).toEqual([['flip a'], 'pr']);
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

describe('errors of the agent', () => {
  test('one crash does not block', () => {
    expect(play([gateCase('a', once('a')), ...rest]).verdict).toBe('pass');
  });

  test('crashes across the suite fail the gate, though every answer passes', () => {
    for (const run of [play, playAlone]) expect(run(many(10, 'appp')).verdict).toBe('fail');
  });

  test('a case that now always crashes is a flip', () => {
    for (const run of [play, playAlone])
      expect(run([gateCase('a', 'a'), ...rest]).codes).toEqual(['flip a', 'agent_errors overall']);
  });

  test('as many as the baseline had pass', () => {
    expect(play(many(10, 'appp', { baseline: counts('12/16', 4), onBase: 'ppap' })).verdict).toBe('pass');
  });

  test('a run in which nearly nothing but errors came back is no pass, whatever the baseline', () => {
    for (const baseline of [undefined, counts('0/12')])
      expect(play(many(4, 'a', { baseline, onBase: 'a' })).verdict).toBe('inconclusive');
  });
});

describe('a base that says little', () => {
  test.each(['1/1', '2/3'])('with a baseline of %s, a case that fails everywhere is not cleared', (text) => {
    const down = (does) => play([gateCase('a', does, { baseline: counts(text), onBase: does }), ...rest]);
    expect([down('f').codes, down('f').cause('a')]).toEqual([['flip a'], 'drift']);
    expect(down('a').codes).toEqual(['outage a']);
  });

  test('one error on the base does not turn crashes into an outage', () => {
    const { codes } = play([gateCase('a', 'a', { onBase: once('pa') }), ...rest], { bars: { default: 1 } });
    expect(codes).toContain('reproduced_miss a');
  });

  test('a base that only crashes does not show that an unrecorded case used to fail', () => {
    const { withoutBase } = play([gateCase('a', 'f', { baseline: undefined, onBase: 'a' }), ...rest]);
    expect(withoutBase).toEqual(new Set(['a']));
  });

  test('one failed attempt on the base does not free an unrecorded case that blocked before', () => {
    const cases = [gateCase('a', 'f', { baseline: undefined, onBase: once('f') }), ...rest];
    expect(play(cases, {}, { blockedBefore: new Set(['a']) }).codes).toEqual(['flip a']);
  });

  test('`on_drift: warn` excuses nothing if the base also fails cases that pass here', () => {
    const run = (onBase) =>
      play([gateCase('a', 'f', { onBase: 'f' }), ...many(5, 'p', { onBase })], { on_drift: 'warn' });
    expect([run('f').codes, run('f').cause('a')]).toEqual([['flip a'], 'unknown']);
    expect([run('p').verdict, run('p').warned]).toEqual(['pass', ['drift a']]);
  });

  test('nor does it pass a suite that has fallen as a whole on both sides', () => {
    const cases = many(8, 'ffp', { baseline: counts('9/12'), onBase: 'ffp' });
    expect(play(cases, { on_drift: 'warn' }).codes).toEqual(['outage overall']);
  });
});
