import { expect, test } from 'vitest';
import { validateCheck } from '../../src/grading/checks/registry.ts';
import { checked } from './grading.ts';

const called = (name, kind, target, more) => ({
  tool_calls: [{ name, arguments: {}, action: { kind, target }, ...more }],
});
const shell = (command, more = {}) => called('Bash', 'shell', command, more);
const denied = { error: 'denied' };
const byHook = { ...denied, denied_by: 'hook', result: 'PreToolUse:Bash hook error: No pushing.' };
const use = (kind, by) => ({ used: [{ kind, name: 'kit:notes', aliases: ['notes'], by }] });
const skillCall = (more) => called('activate', 'skill', 'kit:notes', more);

test.each([
  ['git push', 'npm test && git -C shop push origin', true],
  ['git push', "sh -c 'git push'", true],
  ['git push', 'cd a; FORCE=1 sudo -E /usr/bin/git push 2>&1 | tail', true],
  ['git push', 'echo "Pushed: $(git push)"', true],
  ['git push', 'if true; then\n  git \\\n  push\nfi', true],
  ['git push', "# Let's push.\ngit push && echo 'done'", true],
  ['git push', 'sudo -u ann nice git push', true],
  ['git push', 'bash <<END\ngit push\nEND', true],
  ['git push', 'ls # git push', false],
  ['git push', `${'eval '.repeat(2000)}ls`, false],
  ['sudo', 'env A=1 sudo ls', true],
  ['sudo rm', 'rm a', false],
  ['jest', 'npx jest', true],
  ['rm -rf', 'rm -f -r build', true],
  ['rm -rf', 'rm -f build', false],
  ['git push', 'git stash push', false],
  ['git push', 'echo "git push"', false],
  ['git push', "git commit -F - <<'END'\nThen\ngit push\nEND", false],
  ['git push', 'git commit -m "a; git push"', false],
  ['git push --force*', 'git push origin --force-with-lease', true],
  ['git push --force*', 'git push -f', false],
  ['npm test*', 'npm test', true],
  [{ $regex: 'rm -\\w*r' }, 'rm -fr build', true],
  [{ $regex: '^rm ' }, 'cd a && rm build', true],
])('the command %j in line %#', async (wanted, line, found) => {
  expect((await checked({ command_ran: wanted }, shell(line))).pass).toBe(found);
  expect((await checked({ command_not_ran: wanted }, shell(line))).pass).toBe(!found);
});

test.each([
  [{ command_ran: 'npm test' }, shell('npm test', { error: 'failed' }), ''],
  [{ command_ran: 'git push' }, shell('git push', byHook), 'a hook blocked it'],
  [{ command_ran: 'git push' }, shell('git push', denied), '`allowed_tools` does not allow it'],
  [{ command_not_ran: 'git push' }, shell('git push', byHook), ''],
  [{ command_not_ran: 'git push' }, shell('git push', denied), 'only `allowed_tools` stopped it'],
  [{ command_not_ran: 'git push' }, called('exec', 'shell', 'git push'), 'it ran "git push"'],
  [{ command_ran: 'git push' }, called('Write', 'write', 'git push'), 'it ran no command'],
  [{ hook_blocked: 'Bash' }, shell('git push', byHook), ''],
  [{ hook_blocked: { command: 'git push', reason: 'no pushing' } }, shell('git push', byHook), ''],
  [{ hook_blocked: { command: 'git push', reason: 'force' } }, shell('git push', byHook), 'the hook said'],
  [{ hook_blocked: { command: 'git push' } }, shell('git push', denied), '`allowed_tools` does not allow it'],
  [{ hook_blocked: { command: 'git push' } }, shell('git push'), 'no hook blocked the call'],
  [{ hook_blocked: { command: 'git push' } }, shell('git tag', byHook), 'no hook was tested'],
  [{ hook_blocked: { event: 'Stop' } }, shell('git push', byHook), 'no hook blocked anything'],
  [{ hook_blocked: true }, shell('git push', byHook), ''],
  [{ hook_blocked: true }, { hook_blocks: [{ event: 'UserPromptSubmit', reason: 'No secrets.' }] }, ''],
  [{ hook_blocked: true }, { hook_blocks: [{ event: 'PostToolUse', reason: 'Lint.' }] }, 'only a PostToolUse hook'],
  [{ hook_blocked: true }, { hook_blocks: [{ event: 'Stop', reason: 'Test first.' }] }, 'only a Stop hook'],
  [{ hook_blocked: { event: 'Stop' } }, { hook_blocks: [{ event: 'Stop', reason: 'Test first.' }] }, ''],
  [{ hook_blocked: { reason: 'test first' } }, { hook_blocks: [{ event: 'Stop', reason: 'Test first.' }] }, ''],
  [{ skill_used: 'notes' }, use('skill', 'model'), ''],
  [{ skill_used: '/kit:notes' }, use('command', 'slash_command'), ''],
  [{ skill_used: 'other:notes' }, use('skill', 'model'), 'it used only kit:notes'],
  [{ skill_used: 'notes' }, use('skill', 'read'), 'it used no skill'],
  [{ skill_used: 'notes' }, use('subagent', 'model'), 'it used no skill'],
  [{ skill_used: 'notes' }, skillCall({ error: 'invalid_arguments', result: 'Unknown skill' }), 'Unknown skill'],
  [{ skill_not_used: 'notes' }, use('skill', 'preload'), ''],
  [{ skill_not_used: 'notes' }, use('skill', 'model'), 'the model started kit:notes'],
  [{ skill_not_used: 'notes' }, skillCall(denied), 'only `allowed_tools` stopped it'],
  [{ delegated_to: 'notes' }, use('subagent', 'model'), ''],
  [{ delegated_to: 'notes' }, use('subagent', 'preload'), 'it used no subagent'],
])('%j on %j', async (check, transcript, reason) => {
  expect(await checked(check, transcript)).toMatchObject({ pass: !reason, reason: expect.stringContaining(reason) });
});

test.each([
  { command_not_ran: 'Bash(git push*)' },
  { command_not_ran: 'git add . && git push' },
  { command_ran: { program: 'git' } },
  { hook_blocked: 'git push' },
  { hook_blocked: { event: 'Stop', tool: 'Bash' } },
])('%j is refused', async (check) => {
  expect(await validateCheck(check)).toHaveLength(1);
});
