import { expect, test } from 'vitest';
import { BranchMoved, commitFiles, readFileAt } from '../../src/github/commit-files.ts';
import { connected } from './connected.ts';

const change = { files: { 'evals/基线.json': '{}\n' }, message: 'Record' };

test("a commit keeps its parent's other files, and an orphan has only its own", async () => {
  const { hub, github } = await connected();

  const commit = await commitFiles(github, { ...change, branch: 'main', parent: hub.head('main') });
  await commitFiles(github, { ...change, branch: 'data/history', parent: undefined });

  expect(await readFileAt(github, commit, 'README.md')).toBe('A shop.');
  expect(await readFileAt(github, commit, 'evals/基线.json')).toBe('{}\n');
  expect(await readFileAt(github, hub.head('data/history'), 'README.md')).toBeUndefined();
  expect(hub.git('rev-list', '--count', 'data/history')).toBe('1');
});

test('a push that lands at the last moment is never overwritten', async () => {
  const { repo, hub, github } = await connected();
  const parent = hub.head('main');
  const theirs = repo.commit('theirs');
  hub.fault({ on: /^PATCH/, before: hub.push });

  await expect(commitFiles(github, { ...change, branch: 'main', parent })).rejects.toThrow(BranchMoved);
  expect(hub.head('main')).toBe(theirs);
});

test('a branch that was reset does not get its dropped commit back', async () => {
  const { repo, hub, github } = await connected();
  const start = hub.head('main');
  const parent = repo.commit('dropped');
  hub.push();
  hub.git('update-ref', 'refs/heads/main', start);

  await expect(commitFiles(github, { ...change, branch: 'main', parent })).rejects.toThrow(BranchMoved);
  expect(hub.head('main')).toBe(start);
});

test('a new branch whose reply was lost is not taken for a rival', async () => {
  const { hub, github } = await connected();
  hub.fault({ on: /^POST \/git\/refs/, status: 502, after: true });

  expect(await commitFiles(github, { ...change, branch: 'new', parent: undefined })).toBe(hub.head('new'));
});
