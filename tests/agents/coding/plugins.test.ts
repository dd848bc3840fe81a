import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openHarness } from '../../../src/project/harness.ts';
import { loadSuite } from '../../../src/suite/load.ts';
import { project, repoRoot } from '../../support/project.ts';
import { clis } from './clis.ts';
import { answering, fakeCli } from './fake-cli.ts';
import { layouts, markdown } from './layouts.ts';
import { oneCase, runOnce } from './one-case.ts';

const type = 'claude-code';
const skill = markdown({ description: 'Writes notes.' });
const rootPlugin = { '.claude-plugin/plugin.json': { name: 'kit' }, 'skills/notes/SKILL.md': skill };

async function listHarness(repo) {
  const suite = await loadSuite(repo.dir, 'evals');
  return openHarness(suite.project, suite.config.agents.coder);
}

/** Returns the files that an attempt has in its workspace, and then those of its plugins. */
async function listVisible(repo) {
  const list =
    'find . -type f -not -path "./.git/*" | sort; find ~/plugins -type f -printf "plugins/%P\\n" 2>/dev/null | sort';
  return (await runOnce(repo, fakeCli(clis[0], answering(list)))).transcript.answer.trim().split('\n');
}

test("a plugin at the root is harness, but for the suite, the repository's own files and what `!` takes back", async () => {
  const others = [
    'README.md',
    '.github/workflows/ci.yml',
    'evals/fixtures/a.txt',
    'docs/a.md',
    'lib/a.js',
    '.mcp.json',
  ];
  const files = { ...rootPlugin, ...Object.fromEntries(others.map((file) => [file, '{}'])) };
  const repo = oneCase({ type, plugins: ['.'], harness: ['!docs'] }, { files });
  const own = ['.claude-plugin/plugin.json', '.mcp.json', 'lib/a.js', 'skills/notes/SKILL.md'];
  expect((await listHarness(repo)).files).toEqual(own);
  expect((await listVisible(repo)).sort()).toEqual(own.map((file) => `plugins/kit/${file}`));
});

test("the program of a root plugin's MCP server stays out of the workspace", async () => {
  const servers = { mcpServers: { docs: { command: 'node', args: ['./docs.mjs'] } } };
  const files = { ...rootPlugin, '.mcp.json': servers, 'docs.mjs': '', 'CLAUDE.md': 'Be brief.' };
  const visible = await listVisible(oneCase({ type, plugins: ['.'] }, { files }));
  expect(visible.filter((file) => file.endsWith('docs.mjs'))).toEqual(['plugins/kit/docs.mjs']);
});

test("a marketplace's harness is its list and its plugins' folders, and a deleted plugin still counts", async () => {
  const list = { plugins: [{ name: 'a', source: './plugins/a' }] };
  const files = { '.claude-plugin/marketplace.json': list, 'plugins/a/skills/b/SKILL.md': skill, 'tools/lint.py': '' };
  const repo = oneCase({ type, plugins: ['.'] }, { files });
  expect((await listHarness(repo)).files).toEqual(Object.keys(files).slice(0, 2));
  rmSync(repo.path('plugins'), { recursive: true });
  expect((await listHarness(repo)).includes('plugins/a/skills/b/SKILL.md')).toBe(true);
});

test('each plugin of a marketplace gets a manifest and only its own skills', async () => {
  const { files, plugins } = layouts.find(({ name }) => name === 'a marketplace');
  const visible = await listVisible(oneCase({ type, plugins }, { files }));
  expect(visible.filter((file) => /SKILL|plugin\.json/.test(file))).toEqual([
    ...['plugins/art/.claude-plugin/plugin.json', 'plugins/art/skills/paint/SKILL.md'],
    ...['plugins/office/.claude-plugin/plugin.json', 'plugins/office/skills/pdf/SKILL.md'],
    'plugins/ops/.claude-plugin/plugin.json',
  ]);
});

test("other tools' cases reach neither the workspace nor a plugin's copy", async () => {
  const keys = (folder) => [
    ...['evals/evals.json', 'evals/files/answer.csv', 'promptfooconfig.yaml', 'trigger_eval.json'].map(
      (file) => `${folder}/skills/evals/${file}`,
    ),
    ...['evals/a/prompt.md', 'evals/mocks/docs/search.md', 'qa/b/case.yaml', 'qa/c/prompt.md', 'qa/c/graders/x.md'].map(
      (file) => `${folder}/${file}`,
    ),
  ];
  const kept = ['.claude/skills/evals/SKILL.md', 'kit/skills/evals/SKILL.md', 'kit/skills/evals/prompt.md'];
  const files = Object.fromEntries([...keys('.claude'), ...keys('kit'), ...kept].map((file) => [file, skill]));
  expect(await listVisible(oneCase({ type, plugins: ['kit'] }, { files }))).toEqual([
    './.claude/skills/evals/SKILL.md',
    'plugins/kit/.claude-plugin/plugin.json',
    ...kept.slice(1).map((file) => `plugins/${file}`),
  ]);
});

test('settings that do not parse are an error before the CLI is started, and validate refuses them', async () => {
  const repo = oneCase({ type }, { files: { '.claude/settings.json': '{ broken' } });
  const { attempt } = await runOnce(repo, fakeCli(clis[0], answering('echo done')));
  const naming = expect.stringContaining('.claude/settings.json is not valid JSON');
  expect(attempt).toMatchObject({ outcome: 'error', reason: naming });
  expect(await repo.cli(['validate'])).toMatchObject({ code: 2, stderr: naming });
});

test.each([
  [{ skill_not_used: 'ntoes' }, 'has no skill ntoes.\n  fix: Did you mean `notes`?'],
  [{ delegated_to: 'notes' }, 'has no subagent notes'],
  [{ skill_used: 'twin' }, 'Write one of kit:twin, more:twin'],
  [{ skill_used: 'kit:twin', delegated_to: 'Explore' }, undefined],
])('validate on %j', async (check, words) => {
  const files = Object.fromEntries(['kit/notes', 'kit/twin', 'more/twin'].map((name) => [`${name}/SKILL.md`, skill]));
  const repo = oneCase({ type, plugins: ['kit', 'more'] }, { files, testCase: { checks: [check] } });
  expect(await repo.cli(['validate'])).toMatchObject({
    code: words ? 2 : 0,
    stderr: expect.stringContaining(words ?? ''),
  });
});

test('examples/claude-plugin is valid, and its baseline is current', async () => {
  const repo = project();
  cpSync(join(repoRoot, 'examples/claude-plugin'), repo.dir, { recursive: true });
  expect(await repo.cli(['validate'])).toMatchObject({
    code: 0,
    stdout: expect.not.stringMatching(/Warnings|Out of date/),
  });
});
