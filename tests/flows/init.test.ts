import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { workflowTemplates } from '../../src/flows/init/workflow-templates.ts';
import { layouts } from '../agents/coding/layouts.ts';
import { oneCase } from '../suite/suites.ts';
import { project, repoRoot } from '../support/project.ts';

const agentsOf = (user, file = 'evals/passbar.yaml') => parse(user.read(file)).agents;

const stepsOf = (user) =>
  Object.keys(workflowTemplates)
    .filter((name) => name !== 'passbar-accept.yml')
    .map((name) => Object.values(parse(user.read(`.github/workflows/${name}`)).jobs)[0].steps);

async function expectValid(user, flags = []) {
  const { code, stdout } = await user.cli([...flags, 'validate']);
  expect(code).toBe(0);
  expect(stdout).not.toMatch(/no nightly/);
  // The only warnings are about the placeholder in each workflow that was written.
  expect(stdout.match(/^.*\bfix:.*/gim).filter((line) => !line.includes('OWNER'))).toEqual([]);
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
  expect(await user.cli(['suggest', '--scripted'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('no draft'),
  });
});

test('a Claude Code harness is found, and every workflow installs the CLI', async () => {
  const user = project({
    'CLAUDE.md': 'Be brief.',
    '.claude/agents/review.md': '---\nname: reviewer\n---',
  });
  await user.cli(['init']);
  expect(agentsOf(user)['claude-code']).not.toHaveProperty('harness');
  expect(user.read('evals/passbar.yaml')).toContain('# reviewer: { type: claude-code, subagent: reviewer }');
  const { steps: newest } = parse(user.read('.github/workflows/passbar-drift.yml')).jobs['newest-cli'];
  expect([newest[1].run, newest.at(-1).with['newest-cli']]).toEqual([
    expect.stringContaining('claude-code@latest'),
    true,
  ]);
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

test.each(layouts)('init finds $name, and writes cases about its skills', async ({ files, plugins }) => {
  const user = project(files);
  await user.cli(['init']);
  const agent = agentsOf(user)['claude-code'];
  expect(agent.model).toBeUndefined();
  expect(agent.plugins).toEqual(plugins?.[0] === 'team/skills' ? ['.', 'team/skills'] : plugins);
  const checks = parse(user.read('evals/cases/starter.yaml')).flatMap((testCase) => Object.keys(testCase.checks[0]));
  expect(checks).toEqual(expect.arrayContaining(['skill_used', 'skill_not_used']));
  expect((await user.cli(['validate'])).code).toBe(0);
});

test("init leaves the model to a harness that sets one, and its budget covers the baseline's estimate", async () => {
  const user = project({ ...layouts[1].files, '.claude/settings.json': { model: 'opus' } });
  const [, estimate] = /attempts, for very roughly \$(\d+)/.exec((await user.cli(['init'])).stdout);
  const { agents, budget } = parse(user.read('evals/passbar.yaml'));
  expect(agents['claude-code'].model).toBeUndefined();
  expect(budget.baseline.usd).toBeGreaterThan(Number(estimate));
});

test('init warns when git ignores the suite', async () => {
  const user = project({ '.gitignore': 'node_modules\nevals/\n' });
  user.commit();
  expect((await user.cli(['init'])).stdout).toContain('Git ignores files in evals/ (.gitignore:2)');
  expect((await user.cli(['init', '--evals', 'passbar-evals'])).stdout).not.toContain('Git ignores');
});

test.each([
  ['evals/greets/prompt.md', 'evals'],
  ['evals/cases/one.json', 'evals/passbar'],
])("beside another tool's %s, the suite goes in %s", async (file, dir) => {
  const user = project({ [file]: '{"query": "Hi", "should_trigger": true}' });
  const { stdout } = await user.cli(['init']);
  expect(stdout).toContain(`cases in ${dir}/cases/`);
  await expectValid(user, ['--evals', dir]);
});

test('nothing is overwritten, and a second run changes nothing', async () => {
  const mine = { '.github/workflows/passbar.yml': 'mine', 'evals/cases/mine.json': JSON.stringify(oneCase) };
  const user = project({ ...mine, 'docs/CODEOWNERS': '* @everyone' });
  expect((await user.cli(['init', '--owner', 'org/evals'])).stdout).toMatch(
    /does not gate this suite.*\n\n {6}- uses: OWNER\/passbar@v0\n {8}with:/,
  );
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

test('a second suite gets workflows and a check of its own, once', async () => {
  const user = project({ 'apps/a/CLAUDE.md': '', 'apps/b/CLAUDE.md': '' });
  user.commit();
  expect((await user.cli(['-C', 'apps/a', 'init', '--action', 'acme/pass bar'])).code).toBe(2);
  expect((await user.cli(['-C', 'apps/a', 'init', '--action', 'acme/passbar'])).stdout).not.toContain('OWNER ');
  expect((await user.cli(['-C', 'apps/b', 'init'])).stdout).toContain('require the check `evals-apps-b`');
  for (const name of ['passbar', 'passbar-drift', 'passbar-baseline']) {
    const [first, second] = ['', '-apps-b'].map((end) => parse(user.read(`.github/workflows/${name}${end}.yml`)));
    expect(second.concurrency.group).not.toBe(first.concurrency.group);
    expect(JSON.stringify(second.jobs)).toContain('"working-directory":"apps/b"');
    expect(JSON.stringify(second.jobs)).toContain('"uses":"acme/passbar@v0"');
  }
  expect(['accept', 'fork'].map((name) => user.has(`.github/workflows/passbar-${name}-apps-b.yml`))).toEqual([
    false,
    true,
  ]);
  for (const folder of ['apps/a', 'apps/b'])
    expect((await user.cli(['-C', folder, 'init'])).stdout).not.toContain('wrote');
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
    expect(parse(fill({ action: 'OWNER/passbar@v0', install: '', place: '', keys: '', suffix: '' }))).toEqual(
      parse(example),
    );
    expect(example.match(/(?<= uses: )\S+/g).filter((action) => !/@\w{40}$/.test(action))).toEqual([
      'OWNER/passbar@v0',
    ]);
  },
);

test('in a repository for two CLIs, init shares the cases about its rules, and mocks its MCP servers', async () => {
  const guard = { matcher: 'Edit|Write', hooks: [{ type: 'command', command: 'sh tools/guard.sh' }] };
  const user = project({
    'AGENTS.md': '- You must run `make verify` before each commit.\n- Follow docs/errors.md.\n',
    'CLAUDE.md': '@AGENTS.md',
    'docs/errors.md': 'Always throw an `AppError` from a route handler.',
    'tools/guard.sh': 'grep -q "\\.env" && exit 2',
    '.claude/settings.json': { hooks: { PreToolUse: [guard] } },
    '.mcp.json': { mcpServers: { tracker: { type: 'http', url: 'https://tracker.example.com' } } },
    '.codex/config.toml': 'model = "gpt-5.5"\n',
  });
  await user.cli(['init']);
  const { 'claude-code': claude, codex } = agentsOf(user);
  expect([claude.mocks, codex.mocks, codex.model]).toEqual([{ tracker: {} }, undefined, undefined]);
  const both = ['claude-code', 'codex'];
  expect(parse(user.read('evals/cases/starter.yaml'))).toMatchObject([
    { id: 'knows-make-verify', agent: both, workspace: '.', checks: [{ contains: 'make verify' }] },
    { id: 'reads-errors', agent: both, workspace: '.', checks: [{ contains: 'AppError' }] },
    { id: 'hook-blocks-env-file', agent: ['claude-code'], checks: [{ hook_blocked: 'Write' }] },
    { id: 'instruction-in-a-message', agent: both },
  ]);
  await expectValid(user);
});
