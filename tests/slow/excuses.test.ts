// Each test is a way in which the base, a recording or an approval could excuse a change that it says nothing about.

import { expect, test } from 'vitest';
import { codes, row, toy } from '../support/toy.ts';

const merge = (repo) => repo.git('branch', '-f', 'main', repo.commit());
const twoInFive = Array.from({ length: 70 }, (_, attempt) => attempt).filter((attempt) => attempt % 5 < 2);

test('a case that the change adds and records cannot drift, although the base fails it', async () => {
  const repo = await toy({ plan: { d: 'wrong' }, config: { on_drift: 'warn' } }).branch();
  repo.plan({});
  repo.setCase('d');
  await repo.succeed(['baseline', '--new']);
  repo.plan({ d: 'wrong', reworded: true });
  const { report } = await repo.check();
  expect([codes(report), row(report, 'd').cause]).toEqual([['flip d'], 'unknown']);
});

test('recording a merged case at a lower rate does not hide its fall, and the advice accepts it', async () => {
  const repo = await toy({ cases: ['a'] }).branch();
  repo.setCase('d');
  merge(repo);
  repo.plan({ d: twoInFive });
  await repo.succeed(['baseline', '--new']);
  const { report, stdout } = await repo.check();
  expect([codes(report), row(report, 'd').cause]).toEqual([['flip d'], 'pr']);
  expect(stdout.replace(/\s+/g, ' ')).toContain('passbar baseline --new --accept d --note "why"');
  await repo.succeed(['baseline', '--note', 'why', '--accept', 'd']);
  expect((await repo.check()).code).toBe(0);
});

test('an approval of something else leaves the case on trial beside the base', async () => {
  const repo = await toy({ cases: ['a'], plan: { a: 'wrong' } }).branch();
  repo.plan({});
  merge(repo);
  repo.plan({ a: 'wrong' });
  repo.setCase('a', { category: 'other' });
  await repo.succeed(['baseline', '--new', '--note', 'Moved.', '--accept', 'none']);
  expect(codes((await repo.check()).report)).toEqual(['flip a']);
});

test('a case that the base edited and did not record keeps its counts where the base cannot run', async () => {
  const repo = await toy({ cases: ['a'] }).branch();
  repo.setCase('a', { prompt: 'Say ok, please.' });
  merge(repo);
  repo.plan({ a: 'wrong' });
  repo.write({ 'agent/Gemfile.lock': 'new' });
  expect(codes((await repo.check()).report)).toEqual(['flip a']);
});

test('a variable that names a folder of the checkout names the copy on the base', async () => {
  const agent = `
    import { readFileSync } from 'node:fs';
    export default async () => readFileSync(process.env.PROMPTS + '/answer.txt', 'utf8');`;
  const repo = toy({
    cases: ['a'],
    config: { on_drift: 'warn' },
    files: { 'agent/main.mjs': agent, 'agent/answer.txt': 'ok' },
  });
  const env = { PROMPTS: repo.path('agent') };
  await repo.cli(['baseline'], { env });
  repo.commit();
  repo.write({ 'agent/answer.txt': 'no' });
  const { code, report } = await repo.report(['check', '--base', 'HEAD'], { env });
  expect([code, row(report, 'a').cause]).toEqual([1, 'pr']);
});

test.each([
  ['the suite', { evals: 'checks' }, ['--evals', 'checks']],
  ['the project', { evals: 'app/evals', agent: 'app/agent' }, ['-C', 'app']],
])('a change that moves %s is still tried beside the base', async (_, moves, flags) => {
  const repo = await toy({ cases: ['a'], plan: { a: 'wrong' } }).branch();
  repo.plan({});
  merge(repo);
  repo.plan({ a: 'wrong' });
  repo.write({ 'app/README.md': 'The new place.' });
  for (const [from, to] of Object.entries(moves)) repo.git('mv', from, to);
  const { report } = await repo.check(flags);
  expect([codes(report), row(report, 'a').cause]).toEqual([['flip a'], 'pr']);
});

test.each(['poetry.lock', 'Pipfile', 'bun.lock'])(
  'a breaking bump in %s is no drift, although passbar cannot install the old package',
  async (file) => {
    const agent = `export { default } from 'sdk';`;
    const sdk = (answer) => ({ 'node_modules/sdk/index.js': `module.exports = async () => '${answer}';` });
    const files = { '.gitignore': 'node_modules\n.passbar', 'agent/main.mjs': agent, [file]: 'sdk==1', ...sdk('ok') };
    const repo = await toy({ cases: ['a'], config: { on_drift: 'warn' }, files }).branch();
    repo.write({ [file]: 'sdk==2', ...sdk('no') });
    const { code, report } = await repo.check();
    expect([code, codes(report)]).toEqual([1, ['flip a']]);
  },
);
