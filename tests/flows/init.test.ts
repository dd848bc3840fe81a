import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { workflowTemplates } from '../../src/flows/init/workflow-templates.ts';
import { oneCase } from '../suite/suites.ts';
import { project, repoRoot } from '../support/project.ts';

const agentsOf = (user, file = 'evals/passbar.yaml') => parse(user.read(file)).agents;

const stepsOf = (user) =>
  Object.keys(workflowTemplates).map(
    (name) => Object.values(parse(user.read(`.github/workflows/${name}`)).jobs)[0].steps,
  );

async function expectValid(user, flags = []) {
  const { code, stdout } = await user.cli([...flags, 'validate']);
  expect(code).toBe(0);
  expect(stdout).not.toMatch(/Warnings|no nightly/);
}

test('in an empty repository, init leads to a gate result with no key', async () => {
  const user = project();
  user.git('init', '-q', '-b', 'main');
  expect((await user.cli(['init'])).stdout).toMatch(/Next:\n {2}1\. .*\n {2}2\. .*\n {2}3\. /s);
  await expectValid(user);
  expect((await user.cli(['baseline', '--scripted', '--runs', '3'])).code).toBe(0);
  user.commit();
  user.write({ 'evals/harness/system.md': 'Be brief.' });
  const { report } = await user.report(['check', '--scripted', '--base', 'main']);
  expect(report).toMatchObject({ verdict: 'pass', passed: 3, total: 3 });
});

test('a Claude Code harness is found with the files that it pulls in, and every workflow installs the CLI', async () => {
  const user = project({
    'CLAUDE.md': 'Follow @docs/style.md. Write to team@example.com.',
    'docs/style.md': 'And @more.md',
    'docs/more.md': '',
    'docs/unrelated.md': '',
    'hooks/lint.sh': '',
    '.claude/settings.json': { hooks: { Stop: [{ hooks: [{ command: '"$CLAUDE_PROJECT_DIR"/hooks/lint.sh' }] }] } },
    '.claude/agents/review.md': '---\nname: reviewer\n---',
  });
  await user.cli(['init']);
  const { type, harness } = agentsOf(user)['claude-code'];
  expect(type).toBe('claude-code');
  expect(harness.filter((glob) => /^(docs|hooks)/.test(glob)).sort()).toEqual([
    'docs/more.md',
    'docs/style.md',
    'hooks/lint.sh',
  ]);
  expect(user.read('evals/passbar.yaml')).toContain('#   subagent: reviewer');
  for (const steps of stepsOf(user))
    expect(steps.find(({ run }) => run).run).toMatch(/^npm install --global @anthropic-ai\/claude-code@\d/);
  await expectValid(user);
});

test.each([
  [['AGENTS.md'], ['opencode']],
  [['AGENTS.md', 'CLAUDE.md'], ['claude-code']],
  [
    ['opencode.json', '.claude/skills/a/SKILL.md', 'CLAUDE.md'],
    ['claude-code', 'opencode'],
  ],
  [['my agent/system_prompt.md'], ['assistant']],
])('%j gives the agents %j', async (files, names) => {
  const user = project(
    Object.fromEntries(files.map((file) => [file, file.endsWith('.md') ? '---\nname: a\n---' : '{}'])),
  );
  expect((await user.cli(['init'])).stdout).toContain(files[0]);
  expect(Object.keys(agentsOf(user))).toEqual(names);
  expect(JSON.stringify(stepsOf(user)).includes('ripgrep')).toBe(names.includes('opencode'));
  await expectValid(user);
});

test('nothing is overwritten, and a second run changes nothing', async () => {
  const mine = { '.github/workflows/passbar.yml': 'mine', 'evals/cases/mine.json': JSON.stringify(oneCase) };
  const user = project({ ...mine, 'docs/CODEOWNERS': '* @everyone' });
  expect((await user.cli(['init', '--owner', 'org/evals'])).stdout).toContain('do not gate this suite');
  for (const [file, text] of Object.entries(mine)) expect(user.read(file)).toBe(text);
  expect(user.read('docs/CODEOWNERS')).toMatch(/^\* @everyone\n.*^\/evals\/baseline.json @org\/evals$/ms);
  expect(user.has('.github/CODEOWNERS') || user.has('evals/cases/starter.yaml')).toBe(false);
  await expectValid(user);

  user.commit();
  expect((await user.cli(['init'])).stdout).not.toMatch(/wrote|added to/);
  expect(user.git('status', '--porcelain')).toBe('');
});

test("a project below the repository's root has its workflows at the top", async () => {
  const user = project({ 'apps/my bot/CLAUDE.md': '' });
  user.commit();
  const flags = ['-C', 'apps/my bot', '--evals', 'qa'];
  expect((await user.cli([...flags, 'init'])).stdout).toContain("passbar baseline --evals qa -C 'apps/my bot'");
  for (const steps of stepsOf(user)) {
    expect(steps.find(({ uses }) => uses === 'OWNER/passbar@v0').with).toMatchObject({
      'working-directory': 'apps/my bot',
      evals: 'qa',
    });
  }
  expect(user.read('.github/CODEOWNERS')).toContain('# /apps/my\\ bot/qa/passbar.yaml @');
  await expectValid(user, flags);
});

test('a folder that leads outside the project stops init before it writes', async () => {
  const [user, outside] = [project(), project()];
  symlinkSync(outside.dir, user.path('.github'));
  expect((await user.cli(['init'])).code).toBe(2);
  expect(user.has('evals') || outside.has('workflows')).toBe(false);
});

test.each(Object.entries(workflowTemplates))(
  '%s is the example, with all but passbar pinned to a commit',
  (name, fill) => {
    const example = readFileSync(join(repoRoot, 'examples/workflows', name), 'utf8');
    expect(parse(fill({ install: '', place: '' }))).toEqual(parse(example));
    expect(example.match(/(?<= uses: )\S+/g).filter((action) => !/@\w{40}$/.test(action))).toEqual([
      'OWNER/passbar@v0',
    ]);
  },
);
