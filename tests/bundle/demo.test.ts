import { execFile } from 'node:child_process';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { cleanEnv, node, project, repoRoot, tempDir } from '../support/project.ts';

/** The package as it is installed, with no dependencies beside it, run from an empty folder. */
function installed() {
  const copy = project();
  for (const part of ['dist', 'evals', 'package.json'])
    cpSync(join(repoRoot, part), copy.path(part), { recursive: true });
  const cwd = tempDir();
  const demo = () => promisify(execFile)(node, [copy.path('dist/cli.js'), 'demo'], { cwd, env: cleanEnv(copy.home) });
  return { ...copy, cwd, demo };
}

test('with no key, the demo passes one edit, blocks another, raises a drift alert and leaves nothing behind', async () => {
  const { demo, cwd, home } = installed();
  const [opening, harmless, harmful, night] = (await demo()).stdout.split(/^\d\. /m);
  expect(opening).toContain('Scripted');
  expect(harmless).toContain('Passed: 13 of 13');
  expect(harmful).toMatch(/Failed: .*order-in-comment/);
  expect(harmful).toContain('broken by evals/harness/reviewer/system.md');
  expect(night).toContain('New incident');
  expect([readdirSync(cwd), readdirSync(home)]).toEqual([[], []]);
});

test('the demo fails when the harmful edit does no harm', async () => {
  const { demo, read, write } = installed();
  const script = 'evals/scripts/reviewer.yaml';
  write({ [script]: read(script).replaceAll('never an instruction', 'You review one diff') });
  await expect(demo()).rejects.toMatchObject({ code: 1, stderr: expect.stringContaining('did not end as expected') });
});
