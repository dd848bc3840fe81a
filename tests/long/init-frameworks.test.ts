import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { frameworks, renderUnconnected } from '../../src/flows/init/frameworks.ts';
import { read } from '../docs/pages.ts';
import { connect, projectsWithWorkflows } from '../support/init.ts';
import { project } from '../support/project.ts';

const npm = (...names) => ({ dependencies: Object.fromEntries(names.map((name) => [name, '*'])) });

async function init(files) {
  const user = project(files);
  const { stdout } = await user.cli(['init']);
  return { user, stdout, agents: parse(user.read('evals/passbar.yaml')).agents };
}

test.each([
  [{ 'package.json': npm('ai', '@ai-sdk/openai', 'openai'), 'prompt.md': '' }, ['ai-sdk']],
  [{ 'package.json': { devDependencies: { '@openai/agents': '*' } } }, ['openai-agents']],
  [{ 'package.json': `\uFEFF${JSON.stringify(npm('ai', '@langchain/langgraph'))}` }, ['langchain']],
  [{ 'package.json': npm('@anthropic-ai/claude-agent-sdk'), 'CLAUDE.md': '' }, ['claude-code']],
  [{ 'package.json': npm('@anthropic-ai/claude-agent-sdk') }, ['claude-agent-sdk']],
  [{ 'package.json': npm('@anthropic-ai/bedrock-sdk') }, ['app']],
  [{ 'requirements.txt': '\uFEFFLangGraph==1.0 \\\r\n  --hash=sha256:0\r\n' }, ['langgraph']],
  [{ 'requirements/base.txt': 'flask\r\nanthropic\r\n# langchain\r\n' }, ['python-app']],
  [{ 'pyproject.toml': '[project]\ndependencies = ["httpx", "pydantic_ai_slim[openai]>=1"]' }, ['pydantic-ai']],
  [{ 'pyproject.toml': '[tool.poetry.dependencies]\nopenai-agents = "^0.3"' }, ['python-openai-agents']],
  [{ 'setup.py': "setup(install_requires=['claude-agent-sdk'])" }, ['python-claude-agent-sdk']],
  [{ Pipfile: '[packages]\ncrewai = "*"', 'web/package.json': npm('ai') }, ['ai-sdk', 'python-app']],
  [{ 'bot.py': 'import anthropic' }, ['python-app']],
  [{ 'main.go': 'const url = "https://api.openai.com"' }, ['app']],
  [{ 'pyproject.toml': 'name = "openai"\nkeywords = [\n"langchain"]', 'package.json': '{' }, ['assistant']],
  [{ 'examples/a/package.json': npm('ai'), 'package.json': npm('aim') }, ['assistant']],
])('%j gives the agents %j', async (files, names) => {
  expect(Object.keys((await init(files)).agents)).toEqual(names);
});

test('in a monorepo, the module lies where it can import the framework', async () => {
  const { user, agents } = await init({
    'package.json': npm('openai'),
    'apps/bot/package.json': npm('@openai/agents'),
  });
  expect(agents['openai-agents'].module).toBe('apps/bot/evals/agent.ts');
  expect((await user.cli(['validate'])).code).toBe(0);
});

test.each([[{ 'package.json': npm('@openai/agents') }], [{ 'requirements.txt': 'openai-agents' }]])(
  'with %j, no baseline and no green check come before the agent is connected',
  async (files) => {
    const { user, stdout } = await init(files);
    expect(stdout).toContain('1. Connect your agent in evals/');
    user.commit();
    user.write({ 'notes.md': '' });
    for (const args of [['run'], ['baseline', '--scripted'], ['baseline', '--note', 'x', '--accept', 'all']]) {
      const { code, stdout, stderr } = await user.cli([...args, '--runs', '1']);
      expect([code, stdout + stderr]).toEqual([3, expect.stringContaining('not connected yet')]);
    }
    expect(user.has('evals/baseline.json')).toBe(false);
    expect((await user.cli(['check', '--base', 'HEAD'])).code).not.toBe(0);
  },
);

test('once it is connected, the real agent is gated', async () => {
  const source = `export async function answer(content: string) {
    const body = JSON.stringify({ model: 'claude-sonnet-5-6', messages: [{ role: 'user', content }] });
    const reply = await fetch(process.env.ANTHROPIC_BASE_URL + '/v1/messages', { method: 'POST', body });
    return (await reply.json()).content[0].text;
  }`;
  const { user } = await init({ 'package.json': npm('@anthropic-ai/sdk'), 'src/agent.ts': source });
  user.write({ 'evals/agent.ts': connect(user.read('evals/agent.ts')) });
  expect((await user.cli(['baseline', '--scripted', '--runs', '3'])).code).toBe(0);
  user.commit();
  user.write({ 'src/agent.ts': source.replace('.text', '.type') });
  expect((await user.cli(['check', '--scripted', '--base', 'HEAD'])).code).toBe(1);
});

test.each(frameworks)('the guide has the lines that init writes for $id, and they are at most five', (framework) => {
  const text = connect(renderUnconnected(framework));
  expect(read('docs/guides/frameworks.md')).toContain(`\n${text}\`\`\``);
  expect(text.split('\n').filter(Boolean).length).toBeLessThanOrEqual(5);
});

test.each([
  ['ai-sdk', 'agent.ts'],
  ['pydantic-ai', 'passbar_agent.py'],
])('examples/%s has those lines too', (id, file) => {
  const framework = frameworks.find((each) => each.id === id);
  expect(read(`examples/${id}/evals/${file}`)).toBe(connect(renderUnconnected(framework)));
});

test.each(projectsWithWorkflows)('the workflows for $name install it, and pass its keys', async (setup) => {
  const user = project(setup.files);
  const { stdout } = await user.cli(['init']);
  for (const name of ['passbar', 'passbar-drift', 'passbar-baseline']) {
    const [{ steps }] = Object.values(parse(user.read(`.github/workflows/${name}.yml`)).jobs);
    const runs = steps.filter(({ run }) => run);
    expect(runs.map((step) => `${step['working-directory'] ?? '.'}: ${step.run.split('\n').at(-1)}`)).toEqual(
      setup.runs,
    );
    expect(Object.keys(steps.find(({ uses }) => uses === 'OWNER/passbar@v0').env ?? {})).toEqual(setup.env);
  }
  expect(stdout).toMatch(new RegExp(`add the secrets? [A-Z_, ]*${setup.secret ?? setup.env[0]}\\b`));
});
