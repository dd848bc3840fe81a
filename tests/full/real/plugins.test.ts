import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call, clis } from '../../agents/coding/clis.ts';
import { layouts, markdown } from '../../agents/coding/layouts.ts';
import { oneCase } from '../../agents/coding/one-case.ts';
import { pinnedPath, runWith } from '../../real/real-cli.ts';
import { project, repoRoot } from '../../support/project.ts';

const type = 'claude-code';
const [claude] = clis;

test.each(layouts)('the CLI loads every component of $name', async ({ files, plugins, names }) => {
  const { code, sent } = await runWith(oneCase({ type, plugins }, { files }), ['done']);
  // The model is not told of a plugin's skill or command that has no description.
  for (const name of names.filter((one) => !/^kit:(plain|git:tag)$/.test(one))) expect(sent).toContain(`- ${name}`);
  expect(sent).not.toMatch(/office:paint|art:pdf|unused/);
  expect(code).toBe(0);
});

test("a plugin stays outside the workspace, runs its own MCP server, and hides other tools' cases", async () => {
  const files = {
    '.claude-plugin/plugin.json': { name: 'kit' },
    // biome-ignore lint/suspicious/noTemplateCurlyInString: Claude Code fills this in.
    '.mcp.json': { mcpServers: { docs: { command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/docs.mjs'] } } },
    'docs.mjs': readFileSync(join(import.meta.dirname, 'docs-server.mjs'), 'utf8'),
    'skills/notes/SKILL.md': markdown({ description: 'Writes notes.' }),
    'skills/notes/style.md': 'Be brief.',
    'skills/notes/evals/evals.json': { evals: [{ expected_output: 'tangerine' }] },
  };
  const tool = 'mcp__plugin_kit_docs__search';
  const repo = oneCase({ type, plugins: ['.'], allowed_tools: ['Read', 'Bash', tool], sandbox: 'required' }, { files });
  const { code, sent, transcript } = await runWith(repo, [
    claude.shell('ls -A'),
    claude.read('/tmp/attempt/home/plugins/kit/skills/notes/style.md'),
    claude.shell('grep -R "tanger[i]ne" ~/plugins .; true'),
    call(tool, { query: 'x' }),
    'done',
  ]);
  expect(transcript.tool_calls.map(({ error }) => error)).toEqual([undefined, undefined, undefined, undefined]);
  expect(transcript.tool_calls[0].result).toBe('.git');
  expect(transcript.used).toMatchObject([{ name: 'kit:notes', by: 'read' }]);
  expect(sent).not.toContain('tangerine');
  expect(code).toBe(0);
});

const example = 'examples/claude-plugin';
const readme = readFileSync(join(repoRoot, example, 'README.md'), 'utf8');
const [first, second] = [...readme.matchAll(/^node dist\/cli\.js (.*)/gm)].map(([, line]) => line.split(' '));

function copyExample() {
  const repo = project();
  cpSync(join(repoRoot, example), repo.path(example), { recursive: true });
  repo.commit();
  return repo;
}

test('the example passes', async () => {
  const { code, report } = await copyExample().report(first, { env: pinnedPath });
  expect([code, report.passed]).toEqual([0, 6]);
});

test.each([
  ['skills/notes/SKILL.md', [/description: .*/, 'description: Helps.'], 'skill-triggers'],
  ['agents/reviewer.md', undefined, 'subagent-reviews'],
  ['commands/status.md', ['Releases are made only from main. ', ''], 'command-knows-the-branch'],
  ['hooks/no-force-push.sh', ['exit 2', 'exit 1'], 'hook-blocks-force-push'],
  ['.mcp.json', ['"tracker"', '"issues"'], undefined],
])('breaking %s in the example turns the gate red', async (file, edit, id) => {
  const repo = copyExample();
  const path = `${example}/${file}`;
  if (edit) repo.write({ [path]: repo.read(path).replace(...edit) });
  else rmSync(repo.path(path));
  const { code, report, stdout } = await repo.report(second, { env: pinnedPath });
  const flips = report.rows.filter(({ change }) => change === 'flip').map((row) => row.id);
  expect(readme).toContain(file);
  if (id) expect(flips).toEqual([id]);
  else expect(stdout).toContain('no MCP server tracker');
  expect(code).toBe(1);
});
