import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

export const repoRoot = resolve(import.meta.dirname, '../..');

/** The Node that runs the bundle under test. CI sets it to run the same tests on Node 24. */
export const node = process.env.PASSBAR_TEST_NODE ?? process.execPath;

// These are read once, because a command that runs in process replaces the environment.
const PATH = `${dirname(node)}:${process.env.PATH}`;
const temporary = tmpdir();

/** A folder that is removed when the test ends. */
export function tempDir(parent = temporary) {
  const dir = realpathSync(mkdtempSync(join(parent, 'passbar-test-')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));
  return dir;
}

/** Nothing of the machine but its PATH: no key, no git identity, no CI flag. */
export const cleanEnv = (home) => ({
  PATH,
  HOME: home,
  TMPDIR: home,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
});
