import { execFileSync } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cases, harmful, modelKey, shop } from '../action/shop.ts';
import { cleanEnv } from '../support/project.ts';

const dir = "apps/Sam's bot";

/** Pastes the one command that a text suggests into a shell at the repository's root. */
async function paste({ repo, env }, text) {
  const commands = text.match(/(?<=`)passbar baseline.*?(?=`)/g);
  expect(commands).toHaveLength(1);
  const script = `passbar() { printf '%s\\0' "$@"; }; ${commands[0]}`;
  const printed = execFileSync('sh', ['-c', script], { cwd: repo.dir, env: cleanEnv(repo.home), encoding: 'utf8' });
  const args = printed.split('\0').slice(0, -1);
  expect(await repo.cli(args, { env: { ...env, ANTHROPIC_API_KEY: modelKey } })).toMatchObject({ code: 0 });
}

test('the command for a weakening is given once, and turns the check green', async () => {
  const user = await shop({ dir });
  const number = await user.propose({ 'evals/cases/shop.json': cases.slice(1) });

  await paste(user, (await user.check(number)).summary);
  user.repo.commit();
  user.hub.push();

  expect((await user.check(number)).code).toBe(0);
});

test('the command that accepts a flip needs no hold-out key, and turns the check green', async () => {
  const user = await shop({ dir });
  user.write({ 'evals/holdouts/one.json': { id: 'secret', prompt: 'secret', expected: 'ok' } });
  await user.cli('holdout', 'keygen');
  await user.cli('holdout', 'seal');
  user.push('main');
  const number = await user.propose(harmful);

  await paste(user, (await user.check(number)).summary);
  user.repo.commit();
  user.hub.push();

  expect((await user.check(number)).code).toBe(0);
});

test('the command for a baseline that could not be committed records the downloaded report', async () => {
  const user = await shop({ dir });
  user.push('topic', harmful);
  user.hub.deny('contents: write');
  const { summary, outputs } = await user.run(user.hub.dispatch('topic'), {
    inputs: { mode: 'baseline', note: 'x', accept: 'refund' },
  });
  copyFileSync(outputs.report, user.repo.path('report.json'));

  await paste(user, summary);

  expect(user.repo.json(`${dir}/evals/baseline.json`).cases.refund.passes).toBe(0);
});

test("a fault in the base's baseline is not laid on the pull request that mends it", async () => {
  const { repo, push, propose, check } = await shop();
  const sound = repo.read('evals/baseline.json');
  push('main', { 'evals/baseline.json': `<<<<<<< HEAD\n${sound}` });

  const result = await check(await propose({ 'evals/baseline.json': sound }));

  expect(result).toMatchObject({ code: 1, summary: expect.stringContaining('the base commit’s file') });
});
