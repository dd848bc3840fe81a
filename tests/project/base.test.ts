import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openBase, openMergeBase } from '../../src/project/revision.ts';
import { project } from '../support/project.ts';

test('edits, deletions, untracked files and both names of a rename are changes; ignored files are not', async () => {
  const repo = project({ '.gitignore': 'out\n', 'a.md': 'a', 'b.md': 'b', 'old.md': 'same text', 'kept.md': 'k' });
  const commit = repo.commit();
  repo.git('mv', 'old.md', 'new.md');
  repo.commit();
  repo.write({ 'a.md': 'edited', 'b.md': null, 'fresh.md': 'f', 'out/x': 'x', 'kept.md': 'k' });

  const base = await openBase(repo.dir, commit);

  expect(base.changed).toEqual(['a.md', 'b.md', 'fresh.md', 'new.md', 'old.md']);
  expect(await base.read('a.md')).toBe('a');
  expect(await base.read('new.md')).toBeUndefined();
});

test('a project below the git root sees the whole repository, by its own paths', async () => {
  const repo = project({ 'apps/my bot/evals/a.md': 'inner\n', 'evals/a.md': 'outer\n' });
  const commit = repo.commit();
  repo.write({ 'apps/my bot/evals/a.md': '2', 'apps/my bot/b.md': '2', 'evals/a.md': '2', 'c.md': '2' });

  const base = await openBase(repo.path('apps/my bot'), commit);

  expect(base.changed).toEqual(['../../c.md', '../../evals/a.md', 'b.md', 'evals/a.md']);
  expect(await base.read('./evals/a.md')).toBe('inner\n');
  expect(await base.read('../../evals/a.md')).toBe('outer\n');
  expect(await base.read('evals')).toBeUndefined();
});

test.each(['提示 词.md', 'line\nbreak.md', '-rf', ':(top)*.md', 'quote"s\\.md'])('the file name %j', async (name) => {
  const repo = project({ [name]: 'before' });
  const commit = repo.commit();
  repo.write({ [name]: 'after' });

  const base = await openBase(repo.dir, commit);

  expect(base.changed).toEqual([name]);
  expect(await base.read(name)).toBe('before');
});

test('a checkout with CRLF line ends has no changes', async () => {
  const repo = project({ 'a.md': 'one\ntwo\n' });
  const commit = repo.commit();
  repo.git('config', 'core.autocrlf', 'true');
  repo.write({ 'a.md': null }).git('checkout', '.');

  expect(repo.read('a.md')).toBe('one\r\ntwo\r\n');
  expect((await openBase(repo.dir, commit)).changed).toEqual([]);
});

test('a suite folder that is a link is read through it', async () => {
  const repo = project({ 'quality/baseline.json': '{}' });
  symlinkSync('quality', repo.path('evals'));

  expect(await (await openBase(repo.dir, repo.commit())).read('evals/baseline.json')).toBe('{}');
});

test('the merge base leaves out what the other branch did since', async () => {
  const repo = project({ 'a.md': '1' });
  const fork = repo.commit();
  repo.write({ 'theirs.md': '1' }).commit();
  repo.git('checkout', '-q', '-b', 'topic', fork);
  repo.write({ 'ours.md': '1' }).commit();

  expect(await openMergeBase(repo.dir, 'main')).toMatchObject({ commit: fork, changed: ['ours.md'] });
});

test('an unknown ref, an option given as a ref and unrelated history are usage errors', async () => {
  const repo = project({ 'a.md': '1' });
  repo.commit();
  repo.git('checkout', '-q', '--orphan', 'other');
  repo.commit('unrelated');

  await expect(openMergeBase(repo.dir, 'mian')).rejects.toThrow(/"mian" is not a commit/);
  await expect(openMergeBase(repo.dir, '--all')).rejects.toMatchObject({ name: 'UsageError' });
  await expect(openMergeBase(repo.dir, 'main')).rejects.toThrow(/no commit in common/);
});
