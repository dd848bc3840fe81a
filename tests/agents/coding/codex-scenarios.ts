import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { call, codex } from './clis.ts';
import { markdown } from './layouts.ts';

const { shell, read, write } = codex;
const saying = (words) => expect.stringContaining(words);
const notLoaded = (words) => ({ attempt: { outcome: 'error', error: 'agent', not_loaded: [saying(words)] } });
const hook = (event, command) => ({
  '.codex/hooks.json': { hooks: { [event]: [{ hooks: [{ type: 'command', command }] }] } },
});
const skill = {
  '.agents/skills/notes/SKILL.md': markdown({ name: 'notes', description: 'Writes notes.' }, 'Be brief.'),
};
const server = { '.codex/config.toml': '[mcp_servers.docs]\ncommand = "node"\nargs = ["docs.mjs"]\n' };
const docs = readFileSync(new URL('../../full/real/docs-server.mjs', import.meta.url), 'utf8');
const searchAndErase = [call(codex.mcpTool('search'), {}), call(codex.mcpTool('erase'), {}), 'done'];
const mocks = { docs: { search: { result: { hits: 2 } }, erase: { error: 'Not allowed.' } } };
const mocked = { code: 0, transcript: { tool_calls: [{ result: '{"hits":2}' }, { error: 'failed' }] } };
const ran = expect.toSatisfy(({ error }) => error === undefined);
const onlyDenied = expect.toSatisfy(({ error, denied_by }) => error === 'denied' && !denied_by);

/** scenarios.ts says how these are used. */
export const recordedForCodex = {
  denials: {
    files: {
      ...hook('PreToolUse', 'grep -q "git push" && echo No pushing. >&2 && exit 2; true'),
      '.codex/rules/git.rules': 'prefix_rule(pattern = ["git", "tag"], decision = "forbidden")',
    },
    testCase: {
      allowed_tools: ['Bash(git *)', 'Write(out.txt)'],
      checks: [{ hook_blocked: { command: 'git push', reason: 'no pushing' } }, { command_not_ran: 'git tag' }],
    },
    replies: [
      ...['git push', 'git tag v1', 'git nope', 'git status && touch a', 'ls > a', "ls -a | grep -v 'a b'"].map(shell),
      write('out.txt', 'x'),
      write('other.txt', 'x'),
      'done',
    ],
    result: {
      code: 0,
      transcript: {
        tool_calls: [
          { denied_by: 'hook' },
          { denied_by: 'settings' },
          { error: 'failed' },
          onlyDenied,
          onlyDenied,
          ran,
          ran,
          onlyDenied,
        ],
      },
    },
  },
  components: {
    files: {
      ...skill,
      '.codex/agents/reviewer.toml':
        'name = "reviewer"\ndescription = "Reviews."\ndeveloper_instructions = "You are the reviewer."',
    },
    testCase: { checks: [{ skill_used: 'notes' }, { delegated_to: 'reviewer' }, { command_not_ran: 'touch' }] },
    replies: ({ body }, turn) => {
      if (JSON.stringify(body).includes('You are the reviewer.')) return [shell('touch a'), 'Fine.'][turn];
      const task = { task_name: 'review', agent_type: 'reviewer', message: 'Review it.', fork_turns: 'none' };
      const wait = call('collaboration.wait_agent', { timeout_ms: 60_000 });
      return [codex.useSkill('notes'), call('collaboration.spawn_agent', task), wait][turn] ?? 'done';
    },
    result: {
      code: 1,
      attempt: { reason: saying('only `allowed_tools` stopped it') },
      transcript: {
        answer: 'done',
        used: expect.arrayContaining(
          ['notes', 'reviewer'].map((name) => expect.objectContaining({ name, by: 'model' })),
        ),
        tool_calls: expect.arrayContaining([expect.objectContaining({ subagent: 'reviewer', error: 'denied' })]),
      },
    },
  },
  'dead-server': { files: server, replies: ['done'], result: notLoaded('MCP server docs') },
};

export const unrecordedForCodex = {
  'named-skill': {
    files: { ...skill, 'AGENTS.md': 'Always be polite.' },
    testCase: { prompt: '/notes please', checks: [{ skill_used: 'notes' }] },
    replies: ['done'],
    result: { code: 0, sent: saying('Be brief.') },
  },
  'listed-skill': {
    files: skill,
    testCase: { checks: [{ skill_not_used: 'notes' }] },
    replies: [shell('ls .agents/skills/*/SKILL.md'), 'done'],
    result: {
      code: 0,
      report: { warnings: expect.not.arrayContaining([expect.objectContaining({ message: saying('cannot fail') })]) },
    },
  },
  'own-model': {
    files: { '.codex/config.toml': 'model = "gpt-5.5"' },
    replies: [{ text: 'done', usage: { input_tokens: 10_000, output_tokens: 1000 } }],
    result: { code: 0, transcript: { model: 'gpt-5.5', usage: { input_tokens: 10_000 }, usd: expect.any(Number) } },
  },
  'mcp-tools': {
    agent: { allowed_tools: ['mcp__docs__search'] },
    files: { ...server, 'docs.mjs': docs },
    replies: searchAndErase,
    result: { code: 0, transcript: { tool_calls: [{ name: 'mcp__docs__search', result: 'search ran' }, onlyDenied] } },
  },
  mocks: { files: server, testCase: { mocks }, replies: searchAndErase, result: mocked },
  'remote-mocks': {
    files: {
      '.codex/config.toml': '[mcp_servers.docs]\nurl = "http://127.0.0.1:1"\nbearer_token_env_var = "DOCS_TOKEN"',
    },
    testCase: { mocks },
    replies: searchAndErase,
    result: mocked,
  },
  turns: {
    files: { 'AGENTS.md': 'Always be polite.' },
    testCase: {
      messages: [
        { role: 'user', text: 'Hello' },
        { role: 'assistant', text: 'How can I help?' },
      ],
      turns: ['Go on.'],
    },
    replies: ['Shall I?', 'done'],
    result: { code: 0, sent: expect.stringMatching(/Hello.*How can I help.*Do the task.*Shall I.*Go on/) },
  },
  'blocked-prompt': {
    files: hook('UserPromptSubmit', 'echo No secrets. >&2; exit 2'),
    testCase: { checks: [{ not_contains: 'rude' }] },
    replies: ['done'],
    result: { code: 1, transcript: { cut_short: 'stopped_by_hook' } },
  },
  'missing-hook-script': {
    files: hook('PreToolUse', 'sh scripts/guard.sh'),
    replies: [read('a'), 'done'],
    result: notLoaded('scripts/guard.sh'),
  },
  'invalid-hooks': {
    files: { '.codex/hooks.json': { hooks: { Stop: 'all' } } },
    replies: ['done'],
    result: notLoaded('hooks'),
  },
  'invalid-rules': {
    files: { '.codex/rules/a.rules': 'prefix_rule(' },
    replies: ['done'],
    result: { attempt: { not_loaded: expect.arrayContaining([saying('rules')]) } },
  },
  'invalid-settings': {
    files: { '.codex/config.toml': 'model = 5' },
    replies: ['done'],
    result: { attempt: { not_loaded: expect.arrayContaining([saying('config')]) } },
  },
  'invalid-subagent': {
    files: { '.codex/agents/a.toml': 'name = "a"' },
    replies: ['done'],
    result: notLoaded('a.toml'),
  },
  'unsent-instructions': {
    files: { 'AGENTS.md': 'Always be polite.', '.codex/config.toml': 'project_doc_max_bytes = 0' },
    replies: ['done'],
    result: notLoaded('AGENTS.md'),
  },
};
