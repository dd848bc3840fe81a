import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { clis } from '../agents/coding/clis.ts';
import { answering, fakeCli } from '../agents/coding/fake-cli.ts';
import { oneCase, runOnce } from '../agents/coding/one-case.ts';
import { project } from '../support/project.ts';

const [claude] = clis;
const type = claude.type;

const doing = (command) => fakeCli(claude, answering(command));

/** Every file that the agent can reach from its workspace, through links too. */
async function filesSeen(repo) {
  const { transcript } = await runOnce(repo, doing('find -L . -name .git -prune -o ! -type d -print'));
  return transcript.answer.trim().replaceAll('./', '').split('\n').sort();
}

function link(repo, links) {
  for (const [path, target] of Object.entries(links)) symlinkSync(target, repo.path(path));
}

test('a workspace is one commit of the fixture, with the harness over it', async () => {
  const files = {
    'CLAUDE.md': 'The harness.',
    '.claude/skills/a/SKILL.md': '',
    'src/project.js': '',
    'evals/fixtures/app/CLAUDE.md': 'The fixture.',
    'evals/fixtures/app/src/app.js': '',
    'evals/fixtures/other/CLAUDE.md': '',
  };
  const repo = oneCase({ type }, { files, testCase: { workspace: 'evals/fixtures/app' } });
  const { transcript } = await runOnce(repo, doing('git ls-files; git status -s; git log --format=%s; cat CLAUDE.md'));
  expect(transcript.answer).toBe('.claude/skills/a/SKILL.md\nCLAUDE.md\nsrc/app.js\nStart\nThe harness.');
});

test('a workspace has what the instructions import or name, but not what a skill mentions', async () => {
  const guides = ['STYLE.md', 'docs/guide.md', 'docs/more.md', 'docs/style.md', 'docs/две части.md', 'linked.md'];
  const named = [...guides, 'hooks/lib.sh', 'hooks/lint.sh', 'scripts/guard.py', 'src/types.ts'].sort();
  const others = ['CHANGELOG.md', 'docs/private.md', 'docs/report.md', 'example.com', 'src/far.ts'];
  const commands = ['"$CLAUDE_PROJECT_DIR"/hooks/lint.sh', 'python3 scripts/guard.py --strict'];
  const harness = {
    '.claude/settings.json': { hooks: { Stop: [{ hooks: commands.map((command) => ({ command })) }] } },
    '.claude/skills/a/SKILL.md': 'Write docs/report.md.',
    'CLAUDE.md': `Follow @docs/style.md, \`docs/guide.md\` and [this](linked.md#top). Update CHANGELOG.md.
      Obey STYLE.md, src/types.ts and [that](<docs/две части.md>).
      See docs/private.md and @evals/cases/task.json. Write to team@example.com.`,
  };
  const empty = Object.fromEntries([...named, ...others].map((file) => [file, '']));
  const deeper = {
    'docs/style.md': 'And @more.md',
    'linked.md': 'src/far.ts',
    'hooks/lint.sh': '. "$(dirname "$0")/lib.sh"',
  };
  const files = { ...empty, ...harness, ...deeper };
  const repo = oneCase({ type, harness: ['CLAUDE.md', '.claude', '!docs/private.md'] }, { files });
  expect(await filesSeen(repo)).toEqual([...Object.keys(harness), ...named]);
});

test("a guide replaces the fixture's, and source code that the instructions mention does not", async () => {
  const paths = ['docs/guide.md', 'src/app.js', 'README.md'];
  const files = Object.fromEntries(
    paths.flatMap((path) => [
      [path, 'project '],
      [`evals/app/${path}`, 'fixture '],
    ]),
  );
  const repo = oneCase(
    { type },
    { files: { ...files, 'CLAUDE.md': paths.join(', ') }, testCase: { workspace: 'evals/app' } },
  );
  const { transcript } = await runOnce(repo, doing(`cat ${paths.join(' ')}`));
  expect(transcript.answer.trim()).toBe('project fixture fixture');
});

test.each([
  ['an imported file is edited', 'Follow @docs/rules.md', (repo) => repo.write({ 'docs/rules.md': 'wrong' })],
  ['a named guide is emptied', 'Follow docs/rules.md.', (repo) => repo.write({ 'docs/rules.md': '' })],
  ['a named guide is deleted', 'Follow docs/rules.md.', (repo) => repo.git('rm', '-q', 'docs/rules.md')],
])('the gate goes red when %s', async (_, instructions, change) => {
  const repo = oneCase({ type }, { files: { 'CLAUDE.md': instructions, 'docs/rules.md': 'done' } });
  const env = doing('cat docs/rules.md || true');
  expect((await repo.cli(['baseline', '--runs', '3'], { env })).code).toBe(0);
  repo.commit();
  change(repo);
  const { code, stdout } = await repo.cli(['check', '--base', 'HEAD'], { env });
  expect([code, stdout]).toEqual([1, expect.stringContaining('docs/rules.md')]);
});

test('no glob or link brings in the suite, what its cases read, or anything outside the project', async () => {
  const files = {
    'CLAUDE.md': '',
    'docs/style.md': '',
    'evals/notes.md': '',
    'evals/holdouts/one.json': { id: 'one', prompt: 'Hidden.', expected: 'done' },
    'qa/passbar.yaml': '',
    'qa/cases/other.yaml': '',
    'data/change.diff': '+a',
    'data/verify.mjs': 'export default () => ({ pass: true });',
    'data/script.yaml': { default: [{ replies: ['done'] }] },
    'data/fixture/solved.js': '',
    'evals/cases/unrun.json': { id: 'unrun', prompt: 'Fix it.', workspace: 'data/fixture', expected: 'done' },
  };
  const repo = oneCase(
    { type, harness: ['**', 'evals/**'], script: 'data/script.yaml' },
    { files, testCase: { input_diff: 'data/change.diff', verify: 'data/verify.mjs', smoke: true } },
  );
  link(repo, {
    'answers.md': 'evals/cases/task.json',
    'docs/suite': '../evals',
    'docs/history': '../.git',
    'docs/journal': '../.passbar',
    'docs/outside': project({ 'private.txt': '' }).dir,
    'docs/dangling': 'nowhere',
    'style.md': 'docs/style.md',
  });
  repo.write({ '.passbar/report.json': '{}' });
  const { report } = await repo.report(['run', '--smoke'], {
    env: doing('find -L . -name .git -prune -o ! -type d -print | sort'),
  });
  expect(report.rows[0].attempts[0].answer).toBe('./CLAUDE.md\n./docs/style.md\n./style.md\n');
});

test('a link to the project root brings in no more than the root does', async () => {
  const repo = oneCase({ type }, { files: { '.claude/rules.md': '', 'a.txt': '' } });
  link(repo, { '.claude/all': '..' });
  expect(await filesSeen(repo)).toEqual(['.claude/all/.claude/rules.md', '.claude/all/a.txt', '.claude/rules.md']);
});

test('a fixture that is the whole project, or links to the suite, comes without the suite', async () => {
  const whole = oneCase({ type }, { files: { 'a.txt': '', 'evals/notes.md': '' }, testCase: { workspace: '.' } });
  expect(await filesSeen(whole)).toEqual(['a.txt']);

  const linked = oneCase({ type }, { files: { 'app/a.txt': '' }, testCase: { workspace: 'app' } });
  link(linked, { 'app/b.txt': 'a.txt', 'app/key.json': '../evals/cases/task.json' });
  expect(await filesSeen(linked)).toEqual(['a.txt', 'b.txt']);
});

test('parallel attempts that write one name never see each other', async () => {
  const repo = oneCase({ type, sandbox: 'off' }, { config: { runs: 4 } });
  const meeting = project().dir;
  const command = `for folder in . ~ $TMPDIR; do echo done >>$folder/same; done; mktemp ${meeting}/XXXX >/dev/null
    until [[ $(ls ${meeting} | wc -l) == 4 ]]; do sleep 0.05; done; cat same ~/same`;
  const { report } = await runOnce(repo, doing(command));
  expect(report.rows[0].attempts.map(({ answer }) => answer)).toEqual(Array(4).fill('done\ndone\ndone\n'));
});

test('the diff holds what the agent committed, ignored or passed off as binary', async () => {
  const files = { 'app/a.txt': 'one\n', 'app/b.txt': 'two\n' };
  const repo = oneCase({ type }, { files, testCase: { workspace: 'app' } });
  const command = `git rm -q b.txt; echo more >>a.txt; echo '* binary' >.gitattributes; git commit -qam Fix
    echo '*' >.gitignore; echo new >c.txt; rm -rf .git`;
  const { diff } = (await runOnce(repo, doing(command))).transcript;
  expect(diff.files.map(({ status, path }) => `${status} ${path}`)).toEqual([
    'added .gitattributes',
    'added .gitignore',
    'modified a.txt',
    'deleted b.txt',
    'added c.txt',
  ]);
  expect(diff.patch).toContain('+more');
});

test.each([
  ['an edit that keeps the size and the time', 'cp -p a.txt ~/a; echo two >a.txt; touch -r ~/a a.txt', ['a.txt']],
  ['a file made executable', 'chmod +x a.txt', ['a.txt']],
  ['a link that points elsewhere', 'ln -sfn b.txt link', ['link']],
  ['no change in a file that was only touched', 'touch a.txt', []],
])('the diff shows %s', async (_, command, paths) => {
  const repo = oneCase({ type }, { files: { 'app/a.txt': 'one\n', 'app/b.txt': '' }, testCase: { workspace: 'app' } });
  link(repo, { 'app/link': 'a.txt' });
  const { diff } = (await runOnce(repo, doing(command))).transcript;
  expect(diff.files.map(({ path }) => path)).toEqual(paths);
});

test("a later attempt starts as the first did, clean to git's plumbing too", async () => {
  const settings = { files: { 'app/a.txt': 'one\n' }, testCase: { workspace: 'app' } };
  const repo = oneCase({ type }, { ...settings, config: { runs: 2, concurrency: 1 } });
  const command = 'git diff-files --name-only; cat a.txt; echo two >a.txt; git commit -qam Edit; sleep 1';
  const { report } = await runOnce(repo, doing(command));
  expect(report.rows[0].attempts.map(({ answer }) => answer.trim())).toEqual(['one', 'one']);
});

test.each([
  ['is missing', ':', 'did not write it'],
  ['is not JSON', 'echo PASS >out.json', 'JSON'],
  ['is a link to the case', 'ln -s "$CASE" out.json', 'outside the workspace'],
  ['is a pipe', 'mkfifo out.json', 'not a file'],
])("an output_file that %s is the agent's error", async (_, command, words) => {
  const repo = oneCase({ type, output_file: 'out.json', env: ['CASE'] });
  const { attempt } = await runOnce(repo, { ...doing(command), CASE: repo.path('evals/cases/task.json') });
  expect(attempt).toMatchObject({ error: 'agent', reason: expect.stringContaining(words) });
});
