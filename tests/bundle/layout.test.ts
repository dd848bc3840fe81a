import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, repoRoot } from '../support/project.ts';

test('dist/ has at most 30 files, and no hash in a name', () => {
  const entries = readdirSync(join(repoRoot, 'dist'), { recursive: true, withFileTypes: true });
  const names = entries.filter((entry) => entry.isFile()).map(({ name }) => name);
  expect(names.length).toBeLessThanOrEqual(30);
  expect(names.filter((name) => !/^[a-z.-]+$/.test(name))).toEqual([]);
});

const everyRun = ['base', 'passbar', 'start-up', 'stats', 'suite'];

test.each([
  ['--version', ['base', 'start-up']],
  ['validate', ['base', 'passbar', 'start-up', 'suite']],
  ['run', everyRun],
  ['check', everyRun],
])('%s loads only the chunks that it needs', async (command, chunks) => {
  const repo = project({
    'list.cjs': `process.on('exit', () => console.error(Object.keys(require.cache).join('\\n')));`,
    'evals/passbar.yaml': { agents: { echo: { type: 'command', command: ['echo', 'ok'] } } },
    'evals/cases/a.yaml': { id: 'a', prompt: 'Say ok.', expected: 'ok' },
  });
  const { code, stderr } = await repo.cli([command], { env: { NODE_OPTIONS: `--require ${repo.path('list.cjs')}` } });
  const loaded = [...stderr.matchAll(/\/dist\/(?:vendor\/)?([\w-]+)\.cjs$/gm)].map(([, name]) => name);
  expect([code, loaded.sort()]).toEqual([0, chunks]);
});
