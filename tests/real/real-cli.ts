import { networkInterfaces } from 'node:os';
import { onTestFinished } from 'vitest';
import { runOnce } from '../clis/one-case.ts';
import { messagesApi } from '../support/messages-api.ts';

if (Object.keys(networkInterfaces()).join() !== 'lo') throw new Error('Run these tests with `npm run test:real`.');

/** `tests/real/run` puts the pinned CLIs first in it. */
export const pinnedPath = { PATH: process.env.PATH };

export const call = (name, input) => ({ tool_calls: [{ name, arguments: input }] });

/** How each CLI spells the same things. */
export const clis = [
  {
    type: 'claude-code',
    version: '2.1.358',
    rules: 'CLAUDE.md',
    read: (path) => call('Read', { file_path: path }),
    write: (path, content) => call('Write', { file_path: path, content }),
    shell: (command) => call('Bash', { command }),
    delegate: (name) => call('Agent', { subagent_type: name, description: 'Review', prompt: 'Review it.' }),
    reviewer: {
      '.claude/agents/reviewer.md':
        '---\nname: reviewer\ndescription: Reviews.\nmodel: claude-haiku-5-5\ntools: Read, Bash\n---\nYou are the reviewer.',
    },
    mcp: { '.mcp.json': { mcpServers: { docs: { command: 'node', args: ['tools/docs.mjs'] } } } },
    mcpTool: (name) => `mcp__docs__${name}`,
  },
  {
    type: 'opencode',
    version: '1.19.5',
    rules: 'AGENTS.md',
    read: (path) => call('read', { filePath: path }),
    write: (path, content) => call('write', { filePath: path, content }),
    shell: (command) => call('bash', { command }),
    delegate: (name) => call('task', { subagent_type: name, description: 'Review', prompt: 'Review it.' }),
    reviewer: {
      '.opencode/agents/reviewer.md':
        '---\ndescription: Reviews.\nmode: subagent\nmodel: anthropic/claude-haiku-5-5\npermission:\n  bash: allow\n---\nYou are the reviewer.',
    },
    mcp: { 'opencode.json': { mcp: { docs: { type: 'local', command: ['node', 'tools/docs.mjs'] } } } },
    mcpTool: (name) => `docs_${name}`,
  },
];

/** Runs the suite against a loopback API that gives these replies in order, and then repeats the last. */
export async function runWith(repo, replies, env = {}) {
  const api = await messagesApi(({ number }) => replies[Math.min(number, replies.length) - 1]);
  onTestFinished(api.close);
  const result = await runOnce(repo, { ...pinnedPath, ...api.env, ...env });
  const sent = JSON.stringify(api.requests.map(({ body }) => body));
  return { ...result, requests: api.requests, sent, key: api.env.ANTHROPIC_API_KEY };
}
