import { expect, test } from 'vitest';
import { renderComment } from '../../src/report/markdown/comment.ts';
import { toy } from '../support/toy.ts';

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
  expect(repo.baseline().approvals).toEqual([]);
  repo.write({ 'evals/cases/a.json': null });
  await repo.succeed(['baseline', ...note, '--accept', 'none']);
  expect(repo.baseline().approvals).toMatchObject([{ accepted: [{ kind: 'case_removed' }] }]);
  repo.setCase('d');
  expect((await repo.cli(['baseline', ...note, '--accept', 'none'])).code).toBe(1);
});
