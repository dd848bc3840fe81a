import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codingClis } from '../../../src/agents/registry.ts';
import { listInstallCommands } from '../../../src/flows/init/workflows.ts';
import { project, repoRoot } from '../../support/project.ts';
import { clis } from './clis.ts';

const read = (file) => readFileSync(join(repoRoot, file), 'utf8');
const page = read('docs/reference/coding-agents.md');

test.each(clis)(
  'the version of $type that is tested is the one that users are given',
  ({ type, npmPackage, version }) => {
    expect(listInstallCommands([{ type }])).toEqual([expect.stringContaining(` ${npmPackage}@${version} `)]);
    expect(read(`examples/${type}/README.md`)).toContain(version);
  },
);

test.each(codingClis)('the manual and the real tests have the version of $type', ({ version }) => {
  for (const text of [page, read('tests/real/run')]) expect(text).toContain(version);
});

test.each(clis)('examples/$type is valid, and its baseline is current', async ({ type }) => {
  const repo = project();
  cpSync(join(repoRoot, 'examples', type), repo.dir, { recursive: true });
  const { code, stdout } = await repo.cli(['validate']);
  expect(stdout).not.toMatch(/Warnings|Out of date/);
  expect(code).toBe(0);
});
