import { chmodSync, readFileSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { clis } from '../agents/coding/clis.ts';
import { answering, fakeCli } from '../agents/coding/fake-cli.ts';
import { oneCase, runOnce } from '../agents/coding/one-case.ts';
import { ids, row } from '../support/toy.ts';

const [claude] = clis;
const doing = (command) => fakeCli(claude, answering(command));

function inRepository(files, { agent = {}, testCase = {} } = {}) {
  const repo = oneCase({ type: claude.type, ...agent }, { files, testCase: { workspace: '.', ...testCase } });
  repo.commit();
  return repo;
}

async function recorded(repo, env) {
  expect((await repo.cli(['baseline', '--runs', '3'], { env })).code).toBe(0);
  repo.commit();
  return () => repo.report(['check', '--base', 'HEAD'], { env });
}

test('the workspace has the tracked files, and no answer key, secret or history', async () => {
  const files = {
    '.gitignore': '.env\n',
    'AGENTS.md': 'Rules.',
    'app/main.js': '',
    'assets/film.bin': '',
    'evals/notes.md': '',
    'evals/cases/other.json': { id: 'other', prompt: 'Go.', workspace: 'app', expected: 'done' },
    'qa/golden/a.txt': '',
    'qa/verify.mjs': 'export default () => ({ pass: true });',
    'qa/promptfooconfig.yaml': '',
    'web/evals/passbar.yaml': '',
    'web/evals/cases/a.yaml': '',
    'web/.passbar/journal.jsonl': '',
  };
  const testCase = { verify: { module: 'qa/verify.mjs', files: 'qa/golden' }, smoke: true };
  const repo = inRepository(files, { agent: { harness: ['*.md', '!assets'] }, testCase });
  const links = {
    'CLAUDE.md': 'AGENTS.md',
    key: 'evals/cases/task.json',
    suite: 'evals',
    history: '.git',
    secret: '.env',
  };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, repo.path(path));
  repo.commit('links');
  repo.write({ '.env': 'SECRET=1', 'report.json': '{}' });
  const env = doing(
    'find . -name .git -prune -o ! -type d -print | sort; readlink CLAUDE.md; git log --format=%s; git status -s',
  );
  const { report } = await repo.report(['run', '--smoke'], { env });
  expect(report.rows[0].attempts[0].answer).toBe(
    './.gitignore\n./AGENTS.md\n./CLAUDE.md\n./app/main.js\nAGENTS.md\nStart\n',
  );
});

test.each([
  ['edited', (repo) => repo.write({ 'src/word.txt': 'wrong' })],
  ['deleted', (repo) => repo.git('rm', '-q', 'src/word.txt')],
])('when a file that the agent reads is %s, only its cases run, and that file is blamed', async (_, change) => {
  const plain = { id: 'plain', prompt: 'Go.', checks: [{ not_contains: 'x' }] };
  const repo = inRepository({ 'src/word.txt': 'done', 'src/other.txt': '', 'evals/cases/plain.json': plain });
  const check = await recorded(repo, doing('cat src/word.txt 2>/dev/null || echo none'));
  change(repo);
  repo.write({ 'src/other.txt': 'harmless' });
  const { code, report } = await check();
  expect([code, ids(report), report.unapproved]).toEqual([1, ['task'], []]);
  expect(row(report, 'task')).toMatchObject({ cause: 'pr', attribution: { file: { path: 'src/word.txt' } } });
});

test('a script that only loses its mode is measured again, and an untracked file runs nothing', async () => {
  const repo = inRepository({ 'run.sh': 'echo done' });
  chmodSync(repo.path('run.sh'), 0o755);
  const check = await recorded(repo, doing('./run.sh 2>&1 | tr -d "\\n"'));
  repo.write({ 'notes.txt': '' });
  expect(await check()).toMatchObject({ code: 0, report: { rows: [] } });
  chmodSync(repo.path('run.sh'), 0o644);
  expect((await check()).code).toBe(1);
});

test('the short id of the commit does not depend on the files, and the repository is sound', async () => {
  const look = async (text) =>
    (await runOnce(inRepository({ 'a.txt': text }), doing('git fsck --strict --no-dangling 2>&1; git log --oneline')))
      .transcript.answer;
  expect([await look('one'), await look('two')]).toEqual(['a000 Start\n', 'a000 Start\n']);
});

test('the diff shows an edit that keeps the size and the time, and folders that changed places', async () => {
  const filler = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`z/${index}`, '']));
  const repo = inRepository({ 'a.txt': 'one', 'b/x': 'b', 'c/x': 'c', ...filler });
  const command = 'cp -p a.txt ~/old; printf two >a.txt; touch -r ~/old a.txt; mv b d; mv c b; mv d c';
  const { transcript } = await runOnce(repo, doing(command));
  expect(transcript.diff.files.map(({ path }) => path)).toEqual(['a.txt', 'b/x', 'c/x']);
});

test('a baseline of format 1, whose fingerprint covered the files, still guards the case', async () => {
  const repo = inRepository({ 'word.txt': 'done' });
  const env = doing('cat word.txt');
  const old = JSON.parse(
    readFileSync(new URL('../formats/samples/gate-1/evals/baseline.json', import.meta.url), 'utf8'),
  );
  const line = { passes: 10, runs: 10, errors: 0, category: 'uncategorized', fingerprint: 'f'.repeat(24) };
  repo.write({
    'evals/baseline.json': { ...old, scripted: false, cases: { task: line }, holdouts: {}, approvals: [] },
  });
  repo.commit();
  repo.write({ 'later.txt': '' });
  repo.commit();
  const { stdout, stderr } = await repo.cli(['validate'], { env });
  expect(stdout + stderr).not.toMatch(/edited/);
  repo.write({ 'word.txt': 'wrong' });
  const { report } = await repo.report(['check', '--base', 'HEAD'], { env });
  expect(row(report, 'task').change).toBe('flip');
});
