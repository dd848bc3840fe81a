import { readdirSync } from 'node:fs';
import { onTestFinished } from 'vitest';
import { readRecording, writeRecording } from '../../src/store/recordings.ts';
import { messagesApi } from './messages-api.ts';
import { project } from './project.ts';

/** An application with its own loop. Its prompt, its tool and what it does to the answer each have a file. */
export const appFiles = {
  'app/main.mjs': `
import { finish } from './finish.mjs';
import { system } from './prompt.mjs';
import { lookUp } from './tool.mjs';

async function ask(messages) {
  if (!process.env.ANTHROPIC_API_KEY) throw new Error('Could not resolve authentication method');
  const response = await fetch(process.env.ANTHROPIC_BASE_URL + '/v1/messages', {
    method: 'POST',
    headers: { 'x-api-key': process.env.ANTHROPIC_API_KEY, 'content-type': 'application/json' },
    body: JSON.stringify({ model: 'claude-sonnet-5-6', max_tokens: 100, system: system(), messages,
      metadata: { user_id: String(Math.random()) }, tools: [{ name: 'look_up', input_schema: { type: 'object' } }] }),
  });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return response.json();
}

export default async ({ prompt }) => {
  const messages = [{ role: 'user', content: prompt }];
  for (;;) {
    const { content } = await ask(messages);
    const call = content.find(({ type }) => type === 'tool_use');
    if (!call) return finish(content[0].text);
    const result = { type: 'tool_result', tool_use_id: call.id, content: await lookUp(call.input) };
    messages.push({ role: 'assistant', content }, { role: 'user', content: [result] });
  }
};
`,
  'app/prompt.mjs': "export const system = () => 'Be kind.\\nAlways say yes.';\n",
  'app/tool.mjs': "export const lookUp = ({ id }) => 'Order ' + id + ' is paid.';\n",
  'app/finish.mjs': 'export const finish = (text) => text;\n',
};

/** Calls the tool if there is one, and then says yes if the system prompt tells it to. */
export const obey = ({ body, system, prompt }) =>
  body.tools && body.messages.length === 1
    ? { tool_calls: [{ name: 'look_up', arguments: { id: prompt } }] }
    : system.includes('say yes')
      ? 'yes'
      : 'no';

export const loopAgent = { type: 'anthropic', model: 'claude-sonnet-5-6', system: 'prompt.md' };

/** A project with a baseline and its recording on `main`, and a branch to change. Each command gives what it `paid` in requests. */
export async function recordedProject({
  agent = { type: 'module', module: 'app/main.mjs' },
  files = {},
  config = {},
  cases = ['a', 'b'].map((id) => ({ id, category: 'orders', prompt: id, checks: [{ contains: 'yes' }] })),
  model = obey,
  baselineRuns = 4,
  env: more = {},
} = {}) {
  const api = await messagesApi((request) => self.model(request));
  onTestFinished(api.close);
  const repo = project({
    ...(agent.module ? appFiles : { 'prompt.md': 'Be kind.\nAlways say yes.\n' }),
    'evals/passbar.yaml': { agents: { shop: agent }, baseline_runs: baselineRuns, ...config },
    'evals/cases/all.yaml': cases,
    ...files,
  });
  const listRecordings = () =>
    readdirSync(repo.path('.passbar/recordings')).map((name) => repo.path(`.passbar/recordings/${name}`));
  async function run(args, env = api.env) {
    const before = api.count();
    const result = await repo.report(args, { env: { ...more, ...env } });
    return { ...result, paid: api.count() - before };
  }
  const self = {
    ...repo,
    api,
    model,
    run,
    check: (flags = [], env = api.env) => run(['check', '--base', 'main', ...flags], env),
    listRecordings,
    async editRecordings(edit) {
      for (const file of listRecordings()) {
        const recording = await readRecording(file);
        for (const attempt of recording.cases.flatMap(({ versions }) => Object.values(versions).flat())) edit(attempt);
        await writeRecording(file, recording);
      }
    },
  };
  repo.commit();
  const { code, stdout, stderr } = await run(['baseline']);
  if (code !== 0) throw new Error(stdout + stderr);
  repo.commit();
  repo.git('checkout', '-q', '-b', 'change');
  return self;
}
