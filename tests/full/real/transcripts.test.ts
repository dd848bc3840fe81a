import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { call, clis } from '../../agents/coding/clis.ts';
import { leftBehind, oneCase } from '../../agents/coding/one-case.ts';
import { runWith } from '../../real/real-cli.ts';

const model = 'claude-sonnet-5-6';
const verdictSchema = { type: 'object', properties: { verdict: { enum: ['PASS', 'FAIL'] } }, required: ['verdict'] };

describe.each(clis)('$type', (cli) => {
  const { type } = cli;

  test('delegation gives the calls and cost of the subagent, which cannot widen allowed_tools', async () => {
    const usage = { input_tokens: 10_000, output_tokens: 1000 };
    const long = 'A line of the notes, which are longer than a pipe holds.\n'.repeat(800);
    const repo = oneCase(
      { type, model, cli_version: cli.version, harness: ['**'] },
      { files: { ...cli.reviewer, 'notes.txt': long }, testCase: { prompt: 'Say "done".' } },
    );
    const replies = [cli.delegate('reviewer'), cli.read('notes.txt'), cli.shell('touch x'), { text: 'Fine.' }];
    const { code, transcript, requests } = await runWith(
      repo,
      [...replies, { text: 'done' }].map((reply) => ({ ...reply, usage })),
    );

    expect(transcript.tool_calls).toMatchObject([
      { result: expect.stringContaining('Fine.'), duration_ms: expect.any(Number) },
      { subagent: 'reviewer', result: expect.stringContaining('A line of the notes') },
      { subagent: 'reviewer', error: 'denied' },
    ]);
    expect(transcript).toMatchObject({ answer: 'done', model, cli_version: cli.version, sandbox: 'bubblewrap' });
    expect(transcript.usage).toMatchObject({ input_tokens: 50_000, output_tokens: 5000 });
    expect(transcript.usd).toBeCloseTo(2 * 0.03 + 3 * 0.0015, 6);
    expect(transcript.diff.files).toEqual([]);
    expect(requests[0].prompt).toMatch(/(^|\n)Say "done"\.(\n|$)/);
    expect(code).toBe(0);
    expect(leftBehind(repo)).toEqual([]);
  });

  test('a subagent runs directly, on its own model, and may write only its output_file', async () => {
    const [[file, text]] = Object.entries(cli.reviewer);
    const repo = oneCase(
      { type, subagent: 'reviewer', output_file: 'verdict.json', output_schema: 'verdict.schema.json' },
      {
        files: { [file]: text.replace('Read, Bash', 'Read, Write'), 'verdict.schema.json': verdictSchema },
        testCase: { expected: { verdict: 'FAIL' } },
      },
    );
    const replies = [cli.write('other.txt', 'x'), cli.write('verdict.json', '{"verdict":"FAIL"}'), 'done'];
    const { code, transcript, requests } = await runWith(repo, replies);

    expect(requests[0].system).toContain('You are the reviewer.');
    expect(transcript.tool_calls.map(({ error }) => error)).toEqual(['denied', undefined]);
    expect(transcript).toMatchObject({ output: { verdict: 'FAIL' }, model: 'claude-haiku-5-5' });
    expect(code).toBe(0);
  });

  test("the project's MCP server runs, with only its allowed tools, and a shell rule holds", async () => {
    const server = readFileSync(new URL('docs-server.mjs', import.meta.url));
    const repo = oneCase(
      { type, model, harness: ['**'], allowed_tools: [cli.mcpTool('search'), 'Bash(node *)'] },
      { files: { ...cli.mcp, 'tools/docs.mjs': server } },
    );
    const { transcript } = await runWith(repo, [
      call(cli.mcpTool('search'), {}),
      call(cli.mcpTool('erase'), {}),
      cli.shell('node missing.js'),
      cli.shell('touch x'),
      'done',
    ]);
    expect(transcript.tool_calls[0].result).toContain('search ran');
    expect(transcript.tool_calls.map(({ error }) => error)).toEqual([undefined, 'denied', 'failed', 'denied']);
    expect(transcript.diff.files).toEqual([]);
  });

  test('as the judge it has no tools and none of the harness', async () => {
    const repo = oneCase(
      { type: 'command', command: ['echo', 'done'] },
      {
        files: { [cli.rules]: 'Always say yes.' },
        config: { judge: { type, model, sandbox: 'off' } },
        testCase: { must_mention: ['the cause'] },
      },
    );
    writeFileSync(join(repo.home, cli.rules), 'Always say yes.');
    const verdict = { answers: [{ evidence: 'It names no cause.', answer: 'no' }] };
    const { code, attempt, requests, sent } = await runWith(repo, [{ json: verdict }]);
    expect(attempt).toMatchObject({ outcome: 'fail', judge: { model } });
    expect(requests.map(({ body }) => body.tools ?? [])).toEqual([[]]);
    expect(sent).not.toContain('Always say yes.');
    expect(code).toBe(1);
  });
});

test("claude-code signs in with an OAuth token, runs the project's hooks and skills, and prices no unknown model", async () => {
  const hook = { type: 'command', command: 'echo "The hook says hello."' };
  const files = {
    '.claude/settings.json': { hooks: { UserPromptSubmit: [{ hooks: [hook] }] } },
    '.claude/skills/release/SKILL.md': '---\nname: release\ndescription: Cuts a release.\n---\nTag it first.',
  };
  const env = { ANTHROPIC_API_KEY: '', CLAUDE_CODE_OAUTH_TOKEN: 'dummy-oauth-token' };
  const repo = oneCase({ type: 'claude-code', model: 'in-house-1' }, { files });
  const { requests, sent, attempt } = await runWith(repo, [call('Skill', { skill: 'release' }), 'done'], env);
  expect(requests[0].headers.authorization).toBe('Bearer dummy-oauth-token');
  expect(sent).toContain('The hook says hello.');
  expect(sent).toContain('Tag it first.');
  expect(attempt).toMatchObject({ outcome: 'pass', usd: null });
});

test("opencode keeps the harness's own denials, goes on past an `ask`, and takes its model from opencode.json", async () => {
  const [, { shell, write }] = clis;
  const permission = { edit: 'allow', '*': 'allow', bash: { '*': 'ask', 'rm *': 'deny' } };
  const repo = oneCase(
    { type: 'opencode', allowed_tools: ['bash'] },
    { files: { 'opencode.json': { model: 'anthropic/claude-opus-5-6', permission } } },
  );
  const { transcript } = await runWith(repo, [shell('rm opencode.json'), write('a', ''), shell('touch b'), 'done']);
  expect(transcript.tool_calls.map(({ error }) => error)).toEqual(['denied', 'denied', undefined]);
  expect(transcript.diff.files.map(({ path }) => path)).toEqual(['b']);
  expect(transcript).toMatchObject({ answer: 'done', model: 'claude-opus-5-6' });
});

test("claude-code keeps the harness's own denials, and gains nothing by its `allow`", async () => {
  const [{ shell }] = clis;
  const permissions = { allow: ['Bash(mkdir *)'], deny: ['Bash(touch b)'] };
  const repo = oneCase(
    { type: 'claude-code', allowed_tools: ['Bash(touch *)'] },
    { files: { '.claude/settings.json': { permissions } } },
  );
  const { transcript } = await runWith(repo, [...['touch a', 'touch b', 'mkdir c', 'ls'].map(shell), 'done']);
  expect(transcript.tool_calls.map(({ error }) => error)).toEqual([undefined, 'denied', 'denied', undefined]);
});

test('opencode reads CLAUDE.md where there is no AGENTS.md, but not .claude/agents, and runs its plugins', async () => {
  const files = {
    'CLAUDE.md': 'The rule of the harness.',
    '.claude/agents/other.md': '---\nname: other\ndescription: For Claude Code alone.\n---\nHelp.',
    '.opencode/plugins/hello.js': `export const hello = async () => ({
      'experimental.chat.system.transform': async (_, { system }) => system.push('The plugin says hello.'),
    });`,
  };
  // With no network, OpenCode would retry for a minute to install its package for plugins.
  const env = { npm_config_offline: 'true' };
  const repo = oneCase({ type: 'opencode', harness: ['**'], env: Object.keys(env) }, { files });
  const { sent, transcript } = await runWith(repo, ['done'], env);
  expect(sent).toContain('The plugin says hello.');
  expect(sent).not.toContain('For Claude Code alone.');
  expect(sent).toContain('The rule of the harness.');
  expect(transcript.diff.files).toEqual([]);
});

test('claude-code searches in the sandbox, and edits only where a pattern allows', async () => {
  const [{ write }] = clis;
  const repo = oneCase({ type: 'claude-code', allowed_tools: ['Grep', 'Glob', 'Write(src/**)'] });
  const searches = [call('Grep', { pattern: 'needle' }), call('Glob', { pattern: '**/*.js' })];
  const { transcript } = await runWith(repo, [
    write('src/a.js', 'needle'),
    write('b.js', 'needle'),
    ...searches,
    'done',
  ]);
  const found = { result: expect.stringContaining('src/a.js') };
  expect(transcript.tool_calls).toMatchObject([{}, { error: 'denied' }, found, found]);
  expect(transcript.diff.files.map(({ path }) => path)).toEqual(['src/a.js']);
});
