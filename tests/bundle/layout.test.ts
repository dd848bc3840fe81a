import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { project, repoRoot } from '../support/project.ts';

const dist = join(repoRoot, 'dist');

test('no name in dist/ has a hash', () => {
  expect(readdirSync(dist).filter((name) => /[A-Z0-9]{8}/.test(name))).toEqual([]);
});

test('the licences cover the packages in the chunks, and those in files of their own', () => {
  const licences = readFileSync(join(dist, 'licenses.txt'), 'utf8');
  for (const name of ['@anthropic-ai/sdk', 'jiti', 'typescript', 'undici', 'yaml']) {
    expect(licences).toMatch(new RegExp(`^${name} \\d`, 'm'));
  }
});

// Anthropic's SDK, undici, jiti or the compiler would not fit in what these limits leave free.
test.each([
  ['--version', 150],
  ['validate', 1050],
  ['run', 1200],
  ['check', 1200],
])('%s loads less than %i kB of code', async (command, limit) => {
  const repo = project({
    'evals/passbar.yaml': { agents: { echo: { type: 'command', command: ['echo', 'ok'] } } },
    'evals/cases/a.yaml': { id: 'a', prompt: 'Say ok.', expected: 'ok' },
  });
  // Node's coverage report lists every file that the process has loaded.
  const folder = join(repo.home, 'coverage');
  expect(await repo.cli([command], { env: { NODE_V8_COVERAGE: folder } })).toMatchObject({ code: 0 });
  const urls = readdirSync(folder)
    .flatMap((file) => JSON.parse(readFileSync(join(folder, file), 'utf8')).result)
    .map(({ url }) => url);
  const files = [...new Set(urls)].filter((url) => url.startsWith('file:')).map((url) => fileURLToPath(url));
  expect(files).toContain(join(dist, 'cli.js'));
  expect(files.reduce((sum, file) => sum + statSync(file).size, 0) / 1000).toBeLessThan(limit);
});
