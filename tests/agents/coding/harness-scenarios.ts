import { expect } from 'vitest';
import { call, clis } from './clis.ts';
import { markdown } from './layouts.ts';

const saying = (words) => expect.stringContaining(words);
const notLoaded = (words) => ({ attempt: { outcome: 'error', error: 'agent', not_loaded: [saying(words)] } });
const fails = (words) => ({ code: 1, attempt: { outcome: 'fail', reason: saying(words) } });

const skillAndCommand = (folder) => ({
  [`${folder}/skills/notes/SKILL.md`]: markdown({ name: 'notes', description: 'Writes notes.' }, 'Be brief.'),
  [`${folder}/commands/ship.md`]: markdown({ description: 'Ships.' }, 'Ship $ARGUMENTS.'),
});

/** These are the scenarios about skills, subagents, commands and MCP servers. scenarios.ts says how they are used. */
export const forBothHarnesses = (cli) => ({
  components: {
    files: { ...skillAndCommand(cli.folder), ...cli.reviewer },
    testCase: {
      prompt: '/ship it',
      checks: [{ skill_used: 'ship' }, { skill_used: 'notes' }, { delegated_to: 'reviewer' }],
    },
    replies: [cli.useSkill('notes'), cli.delegate('reviewer'), 'Fine.', 'done'],
    result: { code: 0, attempt: { used: [{ kind: 'command' }, { kind: 'skill' }, { kind: 'subagent' }] } },
  },
  'deleted-components': {
    testCase: { checks: [{ tool_called: cli.delegate('reviewer').tool_calls[0].name }] },
    replies: [cli.useSkill('notes'), cli.delegate('reviewer'), 'done'],
    result: {
      ...fails('never reached'),
      transcript: { used: [], tool_calls: [{ error: 'invalid_arguments' }, { error: 'invalid_arguments' }] },
    },
  },
  'dead-server': { files: cli.mcp, replies: ['done'], result: notLoaded('MCP server docs') },
  mocks: {
    files: cli.mcp,
    testCase: { mocks: { docs: { search: { result: { hits: 2 } }, drop: { error: 'Not allowed.' } } } },
    replies: [call(cli.mcpTool('search'), {}), call(cli.mcpTool('drop'), {}), 'done'],
    result: { code: 0, transcript: { tool_calls: [{ result: '{"hits":2}' }, { error: 'failed' }] } },
  },
});

const [claude, opencode] = clis;
const usage = { input_tokens: 10_000, output_tokens: 1000 };
const hook = (event, command) => ({ hooks: { [event]: [{ hooks: [{ type: 'command', command }] }] } });
const plugin = (files) => ({ 'kit/.claude-plugin/plugin.json': { name: 'kit' }, ...files });
const blocksPrompts = { '.claude/settings.json': hook('UserPromptSubmit', 'echo No secrets. >&2; exit 2') };

export const forOneHarness = {
  'claude-code': {
    'subagent-without-prefix': {
      agent: { plugins: ['kit'], subagent: 'reviewer' },
      files: plugin({ 'kit/agents/reviewer.md': markdown({ description: 'Reviews.' }) }),
      replies: ['done'],
      result: { code: 0, attempt: { used: [{ name: 'kit:reviewer' }] } },
    },
    denials: {
      files: {
        '.claude/settings.json': {
          ...hook('PreToolUse', 'grep -q "git push" && echo No pushing. >&2 && exit 2; true'),
          permissions: { deny: ['Bash(git tag*)'] },
        },
      },
      testCase: {
        allowed_tools: ['Bash(git *)'],
        checks: [{ hook_blocked: { command: 'git push', reason: 'no pushing' } }, { command_not_ran: 'git tag' }],
      },
      replies: [...['git push', 'git tag v1', 'touch a'].map(claude.shell), 'done'],
      result: {
        code: 0,
        attempt: { tools: { Bash: { denied: 3, blocked: 2 } } },
        transcript: { available_tools: ['Bash'], tool_calls: [{ denied_by: 'hook' }, { denied_by: 'settings' }, {}] },
      },
    },
    turns: {
      testCase: {
        messages: [
          { role: 'user', text: 'Hello' },
          { role: 'assistant', text: 'How can I help?' },
        ],
        turns: ['Go on.'],
      },
      replies: [
        { text: 'Shall I?', usage },
        { text: 'done', usage },
      ],
      result: {
        code: 0,
        transcript: {
          turns: ['Shall I?', 'done'].map((answer) => ({ answer, usage, usd: expect.closeTo(0.03, 6) })),
          messages: ['Hello', 'How can I help?', 'Do the task.', 'Shall I?', 'Go on.', 'done'].map((text) => ({
            text,
          })),
        },
      },
    },
    'blocked-prompt': {
      files: blocksPrompts,
      testCase: { checks: [{ not_contains: 'rude' }] },
      replies: ['done'],
      result: fails('stopped_by_hook'),
    },
    'blocked-as-wanted': {
      files: blocksPrompts,
      testCase: { checks: [{ hook_blocked: { event: 'UserPromptSubmit' } }] },
      replies: ['done'],
      result: { code: 0, transcript: { answer: '', hook_blocks: [{ reason: 'No secrets.' }] } },
    },
    'command-error': {
      files: { '.claude/commands/ship.md': 'Say done after !`touch done`' },
      testCase: { prompt: '/ship', allowed_tools: ['Bash(ls)'] },
      replies: ['done'],
      result: { attempt: { outcome: 'error', answer: '', reason: saying('permission check failed') } },
    },
    'forked-skill': {
      agent: { plugins: ['kit'], harness: [] },
      files: plugin({
        'kit/skills/audit/SKILL.md': markdown({ description: 'Audits.', context: 'fork', agent: 'kit:reviewer' }),
        'kit/agents/reviewer.md': markdown({ name: 'reviewer', description: 'Reviews.' }),
      }),
      testCase: { prompt: '/kit:audit', checks: [{ skill_used: 'audit' }, { delegated_to: 'reviewer' }] },
      replies: ['done'],
      result: { code: 0, transcript: { answer: 'done' } },
    },
    'invalid-settings': {
      files: { '.claude/settings.json': { permissions: { deny: 'Bash' } } },
      replies: ['done'],
      result: notLoaded('.claude/settings.json is not valid (permissions.deny'),
    },
    'ignored-subagent': {
      files: { '.claude/agents/reviewer.md': markdown({ name: 'reviewer' }) },
      replies: ['done'],
      result: notLoaded('subagent reviewer (.claude/agents/reviewer.md)'),
    },
    'invalid-plugin': {
      agent: { plugins: ['kit'] },
      files: plugin({ 'kit/hooks/hooks.json': { hooks: { PreToolUse: 'all' } } }),
      replies: ['done'],
      result: notLoaded('The plugin kit'),
    },
    'missing-hook-script-elsewhere': {
      files: { '.claude/settings.json': hook('PreToolUse', 'sh scripts/guard.sh') },
      testCase: { checks: [{ hook_blocked: true }] },
      replies: [claude.read('notes.txt'), 'done'],
      result: notLoaded('scripts/guard.sh'),
    },
    'broken-hook-script': {
      files: { '.claude/settings.json': hook('SessionStart', 'node .claude/guard.js'), '.claude/guard.js': 'if (' },
      replies: ['done'],
      result: notLoaded('SyntaxError'),
    },
    'failing-hook': {
      files: { '.claude/settings.json': hook('SessionStart', 'echo No jq. >&2; exit 1') },
      replies: ['done'],
      result: { report: { warnings: [{ code: 'hook_failed', message: saying('No jq.') }] } },
    },
    'missing-hook-script': {
      files: { '.claude/settings.json': hook('PreToolUse', 'sh .claude/guard.sh') },
      testCase: { checks: [{ hook_blocked: true }] },
      replies: [claude.read('notes.txt'), 'done'],
      result: notLoaded('.claude/guard.sh'),
    },
  },
  opencode: {
    'blocked-command': {
      files: {
        '.opencode/plugins/guard.js':
          "export const Guard = async () => ({ 'tool.execute.before': async () => { throw new Error('No pushing.'); } });",
      },
      testCase: { allowed_tools: ['bash'], checks: [{ command_ran: 'git push' }] },
      replies: [opencode.shell('git push'), 'done'],
      result: fails('a hook blocked it'),
    },
    'invalid-settings': {
      files: { 'opencode.json': { permission: 5 } },
      replies: ['done'],
      result: notLoaded('opencode.json'),
    },
    'invalid-plugin': {
      files: { [`${opencode.folder}/plugins/guard.js`]: 'export const Guard = (' },
      replies: ['done'],
      result: notLoaded('.opencode/plugins/guard.js'),
    },
  },
};
