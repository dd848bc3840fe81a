import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { project } from '../../support/project.ts';
import { codes, ids, row, toy, toyAgent } from '../../support/toy.ts';

const config = { baseline_runs: 3, confirm: 0 };

test('a change behind a symlink in the harness runs the cases, is named as the cause, and is not reused', async () => {
  const repo = toy({ config, files: { 'shared/plan.json': {} } });
  repo.write({ 'agent/plan.json': null });
  symlinkSync('../linked/plan.json', repo.path('agent/plan.json'));
  symlinkSync('shared', repo.path('linked'));
  await repo.branch();
  repo.write({ 'shared/plan.json': { a: 'wrong' } });
  const { report } = await repo.check(['--reuse']);
  expect(codes(report)).toEqual(['flip a']);
  expect(row(report, 'a').attribution.file.path).toBe('shared/plan.json');
});

test('globs and `covers` reach through a linked folder, also when the link is pointed elsewhere', async () => {
  const agents = { toy: { ...toyAgent, harness: ['skills/*.md'] } };
  const cases = ['a', 'b'].map((id) => ({ id, covers: `skills/${id}.md` }));
  const repo = toy({ cases, config: { ...config, agents }, files: { 'v1/a.md': '', 'v1/b.md': '', 'v2/a.md': '' } });
  symlinkSync('v1', repo.path('skills'));
  await repo.branch();
  repo.write({ 'v2/a.md': 'unused' });
  expect(ids((await repo.check()).report)).toEqual([]);
  repo.write({ 'v1/a.md': 'edited' });
  expect((await repo.check(['--reuse'])).report).toMatchObject({ rows: [{ id: 'a' }], reused: 0 });
  repo.git('checkout', '.');
  repo.git('rm', '-q', 'skills');
  symlinkSync('v2', repo.path('skills'));
  expect(ids((await repo.check()).report)).toEqual(['a', 'b']);
});

test('a submodule that holds harness files runs the cases when it moves', async () => {
  const prompts = project({ 'system.md': 'one' });
  prompts.commit();
  const repo = toy({ config: { ...config, agents: { toy: { ...toyAgent, harness: ['prompts/*.md'] } } } });
  repo.commit();
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', prompts.dir, 'prompts');
  await repo.branch();
  repo.write({ 'prompts/system.md': 'two' }).git('-C', 'prompts', 'commit', '-qam', 'two');
  expect((await repo.check()).report).toMatchObject({ total: 3, triggers: ['prompts'] });
});
