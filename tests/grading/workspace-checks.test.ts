import { execFileSync } from 'node:child_process';
import { renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { project } from '../support/project.ts';
import { after } from './worked-workspace.ts';

test('diff sees new, deleted, renamed and binary files', async () => {
  const reason = await after((path) => {
    writeFileSync(path('src/a.js'), 'one\n2\n');
    writeFileSync(path('.logo.png'), Buffer.from([0, 1, 2]));
    rmSync(path('test/a.test.js'));
    renameSync(path('test/b.test.js'), path('src/b.txt'));
  });
  expect(await reason({ diff: { touches: ['src/a.js', '*.png'], added: 1, removed: { max: 2 } } })).toBe('');
  expect(await reason({ diff: { not_touches: ['test/a*'] } })).toBe('the diff touches test/a.test.js (deleted)');
  expect(await reason({ diff: { not_touches: ['test/b*'] } })).toBe('the diff touches test/b.test.js (renamed)');
  expect(await reason({ diff: { only: ['src/**', 'test/**'] } })).toBe('the diff touches .logo.png (added)');
  expect(await reason({ diff: { touches: ['docs/**'] } })).toContain('no change to docs/**');
  expect(await reason({ diff: { removed: 0 } })).toBe('lines removed: 2, not 0');
});

test('file reads the end state', async () => {
  const reason = await after((path) => writeFileSync(path('note.md'), 'All DONE'));
  expect(await reason({ file: { path: 'note.md', contains: 'all done', not_contains: 'todo' } })).toBe('');
  expect(await reason({ file: { path: 'note.md', contains: 'done' }, exact: true })).toBe('note.md lacks "done"');
  expect(await reason({ file: { path: 'note.md', regex: 'D.NE', not_regex: 'done' } })).toBe('');
  expect(await reason({ file: { path: 'note.md', regex: '^DONE' } })).toBe('note.md has no match of "^DONE"');
  expect(await reason({ file: { path: 'note.md', not_regex: '\\S$' } })).toContain('note.md contains');
  expect(await reason({ file: { path: 'note.md', not_regex: 'A\\w+' } })).toBe('note.md contains "All"');
  expect(await reason({ file: { path: 'gone.md', not_contains: 'x' } })).toBe('gone.md does not exist');
  expect(await reason({ file: { path: 'gone.md', exists: false } })).toBe('');
  expect(await reason({ file: { path: 'note.md', exists: false } })).toBe('note.md exists');
});

test('file follows no link out of the workspace, and opens no pipe', async () => {
  const outside = project({ 'key.txt': 'the answer' });
  const reason = await after((path) => {
    symlinkSync(outside.path('key.txt'), path('link'));
    symlinkSync(outside.dir, path('folder'));
    symlinkSync('src/a.js', path('inner'));
    execFileSync('mkfifo', [path('pipe')]);
  });
  for (const path of ['link', 'folder/key.txt']) {
    expect(await reason({ file: { path, contains: 'the answer' } })).toContain('leaves the workspace');
  }
  expect(await reason({ file: { path: 'inner', contains: 'two' } })).toBe('');
  expect(await reason({ file: { path: 'pipe', contains: 'x' } })).toBe('pipe is not a file');
});

test('run works in the workspace, with no key, and reports the end of its output', async () => {
  const reason = await after(() => {});
  const env = { PATH: process.env.PATH, ANTHROPIC_API_KEY: 'dummy', GITHUB_TOKEN: 'dummy-too' };
  expect(await reason({ run: 'test -f src/a.js && ! env | grep dummy' }, { env })).toBe('');
  expect(await reason({ run: 'echo 1 test failed; exit 4' })).toBe('exit code 4: 1 test failed');
  expect(await reason({ run: ['test', '-f', 'src/*.js'] })).toBe('exit code 1');
  await expect(reason({ run: ['no-such-program'] })).rejects.toMatchObject({ source: 'judge' });
  await expect(reason({ run: 'sleep 60' }, { signal: AbortSignal.timeout(50) })).rejects.toThrow('timeout');
});

test('run fails for a script that the agent deleted', async () => {
  const reason = await after(() => {});
  expect(await reason({ run: ['./check.sh'] })).toContain('could not be run');
});
