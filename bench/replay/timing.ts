import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { serveOnLoopback } from '../../src/models/gateway/server.ts';
import { playReplies } from '../../src/models/scripted/replies.ts';
import { createRepository } from './repository.ts';

const sdk = new URL('../../node_modules/@anthropic-ai/sdk/index.mjs', import.meta.url).href;

const agent = `
import Anthropic from '${sdk}';
const client = new Anthropic();
const tools = [{ name: 'look_up', input_schema: { type: 'object' } }];
export default async ({ prompt }) => {
  const messages = [{ role: 'user', content: prompt }];
  for (;;) {
    const { content } = await client.messages.create({ model: 'claude-sonnet-5-6', max_tokens: 100, messages, tools });
    const call = content.find(({ type }) => type === 'tool_use');
    if (!call) return content[0].text;
    messages.push({ role: 'assistant', content }, { role: 'user', content: [{ type: 'tool_result', tool_use_id: call.id, content: 'paid' }] });
  }
};`;

/** Returns the seconds that the bundled CLI takes to check a refactoring with no key: 180 attempts of three calls each. */
export async function timeReplay(): Promise<number> {
  const api = await serveOnLoopback(
    playReplies(({ body }) => (body.messages.length < 5 ? { tool_calls: [{ name: 'look_up' }] } : { text: 'yes' })),
  );
  const { root, commit, remove } = await createRepository({ 'app/main.mjs': agent }, { baseline_runs: 3 });
  const program = new URL('../../dist/cli.js', import.meta.url).pathname;
  const cli = (args: string[], env = {}) =>
    promisify(execFile)(process.execPath, [program, ...args], { cwd: root, env: { PATH: process.env.PATH, ...env } });
  await cli(['baseline'], { ANTHROPIC_BASE_URL: api.url, ANTHROPIC_API_KEY: 'dummy-key-for-loopback' }).finally(
    api.close,
  );
  await commit();
  await commit({ 'app/main.mjs': `// A comment.${agent}` });
  const startedAt = performance.now();
  await cli(['check', '--base', 'HEAD^']).finally(remove);
  return (performance.now() - startedAt) / 1000;
}
