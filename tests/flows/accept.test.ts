import { expect, test } from 'vitest';
import { parseAcceptance } from '../../src/baseline/approvals.ts';
import { listAcceptFlags } from '../../src/report/approvals.ts';
import { renderComment } from '../../src/report/markdown/comment.ts';
import { splitAtOperators } from '../../src/text/shell.ts';
import { codes, toy } from '../support/toy.ts';

const note = ['--note', 'Add the refund case.'];

async function withTwoDrops() {
  const repo = await toy({ config: { baseline_runs: 4, bars: { default: '80%' } } }).branch();
  repo.setCase('refund');
  repo.plan({ a: 'wrong', b: 'wrong' });
  return repo;
}

test.each(['none', 'a'])('--accept %s records nothing, and says how to accept with no model call', async (accept) => {
  const repo = await withTwoDrops();
  const recorded = repo.read('evals/baseline.json');
  const refused = await repo.cli(['baseline', ...note, '--accept', accept]);
  expect(refused).toMatchObject({ code: 1, stdout: expect.stringMatching(/b +4 of 4 +0 of 4/) });
  expect(repo.read('evals/baseline.json')).toBe(recorded);

  repo.calls();
  const [, command] = /`passbar (baseline .* --accept a,b) --note "why"`/.exec(refused.stderr);
  await repo.succeed([...command.split(' '), ...note]);
  expect(repo.calls()).toEqual([]);

  const { report } = await repo.check();
  const comment = renderComment(report, { limit: 60_000 });
  expect(comment.split('\n')[0]).toMatch(/passed.*2 drops accepted: a \(4\/4 to 0\/4\) and b \(4\/4 to 0\/4\)/);
  expect(comment).toMatch(/basic.* 100% .*50 pts \(accepted\)/);
});

test.each([['all'], ['b a'], ['a', '--accept', 'b']])('--accept %s accepts both drops', async (...accept) => {
  const repo = await withTwoDrops();
  await repo.succeed(['baseline', ...note, '--accept', ...accept]);
  expect(repo.baseline().cases.b.passes).toBe(0);
});

test('an unknown id is refused before any model call', async () => {
  const repo = await withTwoDrops();
  const { code, stderr } = await repo.cli(['baseline', ...note, '--accept', 'a,refnud']);
  expect([code, repo.calls()]).toEqual([2, []]);
  expect(stderr).toContain('Did you mean `refund`?');
});

test('with `none`, a note still approves an edit to the suite, but not a new case that fails', async () => {
  const repo = await toy({ config: { baseline_runs: 2 }, plan: { d: 'wrong' } }).branch();
  await repo.succeed(['baseline', ...note, '--accept', 'none']);
  expect(repo.approvals()).toEqual([]);
  repo.write({ 'evals/cases/a.json': null });
  await repo.succeed(['baseline', ...note, '--accept', 'none']);
  expect(repo.approvals()).toMatchObject([{ accepted: [{ kind: 'case_removed' }] }]);
  repo.setCase('d');
  expect((await repo.cli(['baseline', ...note, '--accept', 'none'])).code).toBe(1);
});

const printed = (text) => /`passbar (baseline .*?) --note "why"`/.exec(text)[1].split(' ');

test('of an intended and an accidental change, only what is named is accepted', async () => {
  const repo = await toy({ config: { baseline_runs: 4 } }).branch();
  repo.plan({ a: 'wrong', b: 'wrong' });
  expect((await repo.check()).report.accept_with).toBe('passbar baseline --new --accept a,b --note "why"');
  expect((await repo.cli(['baseline', ...note])).code).toBe(1);

  await repo.succeed(['baseline', '--new', '--accept', 'a', ...note]);
  const { report, stdout } = await repo.check();
  expect([codes(report).filter((code) => code.startsWith('flip')), repo.baseline().cases.b.passes]).toEqual([
    ['flip b'],
    4,
  ]);
  await repo.succeed([...printed(stdout), ...note]);
  expect((await repo.check()).code).toBe(0);
});

test.each([[['all']], [['none']], [['a,b', 'c']], [Array.from({ length: 30 }, (_, index) => `case ${index}`)]])(
  'the printed flags accept exactly %j',
  (names) => {
    const [words] = splitAtOperators(listAcceptFlags(names).join(' '));
    const values = words.filter((word) => word !== '--accept');
    expect(new Set(parseAcceptance(values, [...names, 'a', 'b']))).toEqual(new Set(names));
  },
);

const first = (count) => Array.from({ length: count }, (_, index) => index + 1);

test('noise needs no note, and many small steps cannot lower a count', async () => {
  const repo = await toy({ cases: ['a'], config: { bars: { default: '100%' } } }).branch();
  const recorded = repo.baseline().cases.a;
  for (const failures of [1, 2, 4]) {
    repo.plan({ a: first(failures) });
    expect((await repo.succeed(['baseline'])).stderr).toContain('keeps the earlier counts');
    expect(repo.baseline().cases.a).toMatchObject({ passes: 12, checks: recorded.checks });
  }
  repo.plan({ a: first(5) });
  expect((await repo.cli(['baseline', ...note])).code).toBe(1);
});

test('a waived case that passes a little more often needs no note', async () => {
  const repo = await toy({ plan: { a: [1, 2] }, config: { bars: { default: '100%' } } }).branch(note);
  repo.plan({ a: [1] });
  await repo.succeed(['baseline']);
  expect(repo.baseline().cases.a.passes).toBe(11);
});

test('cases that all fall a little are no noise, and their category accepts only those', async () => {
  const repo = await toy({ cases: ['a', 'b', 'c', 'd'] }).branch();
  const slight = { a: first(3), b: first(3), c: first(3) };
  repo.plan(slight);
  expect((await repo.cli(['baseline', ...note])).stderr).toContain('--accept a,b,c ');
  repo.plan({ ...slight, d: 'wrong' });
  expect((await repo.cli(['baseline', ...note, '--accept', 'basic'])).stderr).toContain('dropped for d,');
  repo.plan(slight);
  await repo.succeed(['baseline', '--new', ...note, '--accept', 'basic']);
  expect(repo.baseline().cases.a.passes).toBe(9);
});

/** The case fails before and after. With the plan `wrong`, it also fails a check that it passed. */
const withFailingCase = () =>
  toy({ cases: ['b', { id: 'a', expected: undefined, checks: [{ contains: 'never' }, { contains: 'ok' }] }] }).branch();

test('a check that falls inside a failing case is a drop of that case, in words', async () => {
  const repo = await withFailingCase();
  repo.plan({ a: 'wrong' });
  const refused = await repo.cli(['baseline', ...note]);
  expect(refused).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/check "contains: ok" went from 12\/12 to 0\/12/),
  });
  await repo.succeed([...printed(refused.stderr), ...note]);
  expect((await repo.check()).code).toBe(0);

  repo.editBaseline(({ cases }) => delete cases.a.approvals);
  expect((await repo.check()).report.unapproved).toMatchObject([{ kind: 'lower_check_rate', subject: 'a' }]);
});

test("a check's counts cannot be deleted by hand", async () => {
  const repo = await withFailingCase();
  repo.editBaseline(({ cases }) => delete cases.b.checks);
  expect(codes((await repo.check()).report)).toContain('weakening b');
});
