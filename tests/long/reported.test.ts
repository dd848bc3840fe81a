import { expect, test } from 'vitest';
import { harmless, shop } from '../action/shop.ts';
import { codes, toy } from '../support/toy.ts';

test('a fall that the base shares stops blocking for the case that a nightly run has reported', async () => {
  const repo = await toy({ cases: ['a', 'b', 'c', 'd', 'e', 'f'] }).branch();
  const breakOnMain = (plan) => {
    repo.plan(plan);
    repo.git('branch', '-f', 'main', repo.commit('break'));
    repo.plan({ ...plan, harmless: true });
  };
  const check = async () => codes((await repo.check()).report);
  breakOnMain({ a: 'wrong' });
  expect(await check()).toEqual(['flip a']);
  await repo.cli(['drift']);
  expect(await check()).toEqual([]);

  breakOnMain({ a: 'wrong', b: 'wrong' });
  expect(await check()).toEqual(['flip b']);

  repo.git('add', '-f', '.passbar/history');
  expect(await check()).toEqual(['flip a', 'flip b']);
});

test('the Action links to the issue', async () => {
  const { hub, model, run, propose, check } = await shop();
  model.reply = ({ prompt }) => (prompt === 'refund' ? 'no' : 'ok');
  expect(await run(hub.schedule())).toMatchObject({ code: 1, outputs: { issue: '1' } });
  const pull = await propose(harmless);
  const excused = await check(pull);
  expect(excused).toMatchObject({ code: 0, summary: expect.stringMatching(/reported this\]\(\S+\/issues\/1\)/) });
});
