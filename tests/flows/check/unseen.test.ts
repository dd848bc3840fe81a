import { expect, test } from 'vitest';
import { renderComment } from '../../../src/report/markdown/comment.ts';
import { runAgainst, validateAgent } from '../../agents/anthropic-project.ts';
import { inlineAgent } from '../../support/inline-agent.ts';
import { project } from '../../support/project.ts';
import { codes, toy } from '../../support/toy.ts';

const returning = (code) => ({ 'agent/main.mjs': inlineAgent(`export default async () => (${code});`) });
const cases = ['a', 'b'].map((id) => ({ id, checks: [{ tool_not_called: { name: 'refund', arguments: { id: 7 } } }] }));

test("a forbidden call in an SDK's shape turns the gate red, and an unknown key is one warning", async () => {
  const repo = await toy({ cases }).branch();
  repo.write(returning(`{ text: 'ok', toolCalls: [{ toolName: 'refund', input: { id: '7' } }], actions: [] }`));
  const { report, stdout } = await repo.check();
  expect(codes(report)).toContain('flip a');
  expect(report.warnings.filter(({ code }) => code === 'unread_key')).toMatchObject([{ subject: 'toy' }]);
  expect(renderComment(report, { limit: 65_000 })).toContain('which no check can see');
  expect(stdout).toContain('`actions`');
});

// The deeper one may already overflow the stack on its way out of the agent's process.
test.each([
  [500, /nested over/],
  [3000, /nested over|call stack/],
])('a state nested %i deep is an error of that attempt', async (depth, reason) => {
  const files = returning(`{ answer: 'ok', state: JSON.parse('['.repeat(${depth}) + ']'.repeat(${depth})) }`);
  const { report } = await toy({ cases: ['a'], files }).report(['run']);
  expect(report.rows[0].attempts[0]).toMatchObject({ error: 'agent', reason: expect.stringMatching(reason) });
});

test('a check on a tool that the agent does not have is one warning, in validate and in the report', async () => {
  const files = {
    'tools.mjs': `export default () => [{ name: 'refunds', input_schema: { type: 'object' }, run() {} }];`,
  };
  const suite = cases.map((one) => ({ ...one, prompt: one.id, expected: 'ok' }));
  const { report } = await runAgainst(() => 'ok', { agent: { tools: 'tools.mjs' }, cases: suite, files });
  const warning = /names the tool `refund`.*?Did you mean `refunds`/g;
  expect(report.warnings.filter(({ message }) => message.match(warning))).toHaveLength(1);

  const agents = { helper: { type: 'anthropic', model: 'm', tools: 'tools.mjs' } };
  const { stdout } = await project({ ...files, 'evals/passbar.yaml': { agents }, 'evals/cases/a.json': suite }).cli([
    'validate',
  ]);
  expect(stdout.replace(/\s+/g, ' ').match(warning)).toHaveLength(1);
});

test.each([
  ['claude-code', 'Skill', 'Bash', 'mcp__shop__refund'],
  ['opencode', 'skill', 'bash', 'shop_refund'],
])('validate knows which tools %s is given in a case', async (type, skill, shell, ofServer) => {
  const checks = [...[skill, shell, ofServer].map((name) => ({ tool_not_called: name })), { command_not_ran: 'rm' }];
  async function listWarnings(keys) {
    const { text } = await validateAgent({ type }, { cases: [{ id: 'a', prompt: 'a', checks, ...keys }] });
    return text.match(/names the tool `\w+`|`\w+` cannot fail/g);
  }
  expect(await listWarnings({})).toEqual([`names the tool \`${shell}\``, '`command_not_ran` cannot fail']);
  expect(await listWarnings({ allowed_tools: [`${shell}(ls)`] })).toEqual([`names the tool \`${skill}\``]);
});

test.each([
  [`'ok'`, true],
  [`{ text: 'ok', toolCalls: [] }`, true],
  [`{ role: 'assistant', content: 'ok' }`, true],
  [`{ answer: 'ok', tool_calls: [] }`, false],
  [`[{ role: 'assistant', content: 'ok' }]`, false],
])('a forbidden call could hide behind %s: %s', async (reply, warns) => {
  const { report } = await toy({ cases, files: returning(reply) }).report(['run']);
  expect(report.warnings.filter(({ code }) => code === 'unreported_calls')).toHaveLength(Number(warns));
});

test('an agent that lists its calls only when it made some gets no warning', async () => {
  const agent = `export default ({ caseId }) => ({ answer: 'ok', toolCalls: caseId === 'a' ? [{ name: 'find' }] : null });`;
  const { report } = await toy({ cases, files: { 'agent/main.mjs': inlineAgent(agent) } }).report(['run']);
  expect(report).toMatchObject({ verdict: 'pass', warnings: [] });
});

test('the comment keeps a long path whole, and the last line of a traceback', async () => {
  const file = `agent/${'long-folder/'.repeat(8)}system.md`;
  const repo = await toy({ cases: ['a'], files: { [file]: 'one' } }).branch();
  const { report } = await repo.plan({ a: 'wrong' }).report(['check', '--base', 'main']);
  report.rows[0].attribution.file.path = file;
  const reason = `python exited with code 1: ${'  File "a.py", line 1\n'.repeat(40)}KeyError: 'total'`;
  report.rows[0].attempts.push({ ...report.rows[0].attempts[0], outcome: 'error', error: 'agent', reason });
  report.rows[0].errors = 1;
  expect(renderComment(report, { limit: 65_000 })).toContain(`revert the change to ${file}`);
  expect(renderComment(report, { limit: 65_000 })).toContain("KeyError: 'total'");
});
