import { expect, test } from 'vitest';
import { codes, row, toy, toyAgent } from '../../support/toy.ts';

test('a push that changes nothing relevant repeats no call, and a failure stays a failure', async () => {
  const repo = await toy().branch();
  repo.plan({ b: 'wrong' });
  const first = await repo.check();
  repo.write({ 'README.md': 'docs' }).commit();
  repo.calls();
  const second = await repo.check(['--reuse']);
  expect(repo.calls()).toEqual([]);
  expect(codes(second.report)).toEqual(['flip b']);
  expect(second.report).toMatchObject({ reused: 6 + row(first.report, 'b').runs, cost: { agent: { usd: 0 } } });
  expect(second.stdout).toMatch(/reused/i);
});

test('each attempt number is its own call, and nothing is reused unless asked', async () => {
  const repo = toy({ cases: ['a'] });
  await repo.succeed(['run', '--runs', '2', '--reuse']);
  expect(repo.calls().sort()).toEqual(['a 1', 'a 2']);
  await repo.succeed(['run', '--runs', '4', '--reuse']);
  expect(repo.calls().sort()).toEqual(['a 3', 'a 4']);
  await repo.succeed(['run', '--runs', '1']);
  expect(repo.calls()).toEqual(['a 1']);
});

test.each([
  ['a harness file', (repo) => repo.write({ 'agent/.mcp.json': '{}' })],
  ['a fixture', (repo) => repo.write({ 'evals/fixtures/a.diff': '+ new' })],
  ['the definition', (repo) => repo.configure({ agents: { toy: { ...toyAgent, env: ['MODEL'] } } })],
  [
    'the age of the attempt',
    (repo, journal) => repo.write({ [journal]: repo.read(journal).replace(/"at":"\d{4}/, '"at":"2001') }),
  ],
])('nothing is reused after a change to %s', async (_, change) => {
  const cases = [{ id: 'a', input_diff: 'evals/fixtures/a.diff' }];
  const repo = toy({ cases, config: { runs: 1 }, files: { 'evals/fixtures/a.diff': '+ old' } });
  change(repo, (await repo.report(['run'])).report.journal);
  repo.calls();
  await repo.succeed(['run', '--reuse']);
  expect(repo.calls()).toEqual(['a 1']);
});
