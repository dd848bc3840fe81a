import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, repoRoot } from '../support/project.ts';

test("the repository's own suite guards 11 of its 16 rules, with a scripted model", async () => {
  const repo = project();
  cpSync(join(repoRoot, 'evals'), repo.path('evals'), { recursive: true });
  const { code, report, stdout } = await repo.report(['mutate', '--scripted', '--min', '60%']);
  expect([code, report.scripted]).toEqual([0, true]);
  expect(stdout).toMatch(/11 of 16 rules guarded.*\nScripted results/);
  expect(report.mutants).toContainEqual(expect.objectContaining({ line: 10, caught_by: ['one-sentence-reasons'] }));
});
