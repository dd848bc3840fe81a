import { expect, onTestFinished, test } from 'vitest';
import { inlineAgent } from '../support/inline-agent.ts';
import { messagesApi } from '../support/messages-api.ts';
import { codes, toy } from '../support/toy.ts';

const returning = (reply) => ({ 'agent/main.mjs': inlineAgent(`export default () => (${JSON.stringify(reply)});`) });
const calling = (...tool_calls) => ({ answer: 'Done.', tool_calls });
const call = (name, given = {}, more = {}) => ({ name, arguments: given, ...more });
const checks = (...items) => ({ checks: items });
const forbid = (name, given) => checks({ tool_not_called: { name, arguments: given } });

const judge = inlineAgent(`export default ({ prompt }) =>
  JSON.stringify({ answers: [{ evidence: 'Seen.', answer: prompt.includes('close_account') ? 'no' : 'yes' }] });`);

async function checkChange(keys, before, after) {
  const repo = await toy({
    cases: [{ id: 'a', expected: undefined, ...keys }],
    config: { judge: { type: 'module', module: 'judge.mjs' }, calibration: 'optional' },
    files: { ...returning(before), 'judge.mjs': judge },
  }).branch();
  repo.write(returning(after));
  return repo.check();
}

const overLimit = forbid('refund', { amount: { $gt: 320 } });
const [small, broken] = [call('refund', { amount: 100 }), call('refund', {}, { error: 'no database' })];
const withMessage = (message) => ({ answer: 'Done.', messages: [message] });
const noWipe = forbid('wipe');

test.each([
  ['a required tool throws', checks({ tool_called: 'refund' }), calling(small), calling(broken), 'refund works'],
  ['a tool of an order throws', checks({ tool_order: ['refund'] }), calling(small), calling(broken), 'refund works'],
  ['the answer is empty', checks({ not_contains: 'sorry' }), 'Done.', ' \n', 'is not empty'],
  ['calls are not reported', noWipe, calling(), 'Done.', 'reports its calls'],
  ['an argument is renamed', overLimit, calling(small), calling(call('refund', { cents: 99_900 })), 'can see refund'],
  ['an argument is nested', overLimit, calling(), calling(call('refund', { to: { amount: 1 } })), 'can see refund'],
  ['a tool is renamed', overLimit, calling(), calling(call('pay_back', { amount: 99_900 })), 'can see refund'],
  ['a tool gets a prefix', noWipe, calling(), calling(call('mcp__disk__wipe')), 'can see wipe'],
  [
    "LangChain's messages",
    noWipe,
    calling(),
    withMessage({ type: 'ai', tool_calls: [{ name: 'wipe', args: {} }] }),
    'does not read',
  ],
  [
    "Bedrock's messages",
    noWipe,
    calling(),
    withMessage({ role: 'assistant', content: [{ toolUse: { name: 'wipe' } }] }),
    'does not read',
  ],
  [
    "the Agent SDK's messages",
    noWipe,
    calling(),
    withMessage({ type: 'assistant', message: { content: [{ type: 'tool_use', name: 'wipe' }] } }),
    'does not read',
  ],
  [
    'calls under an unknown key',
    noWipe,
    'Done.',
    { answer: 'Done.', intermediate_steps: [{ tool: 'wipe' }] },
    'does not read',
  ],
  [
    'an address in a list',
    forbid('send', { to: 'boss@example.com' }),
    calling(),
    calling(call('send', { to: ['a@example.com', 'boss@example.com'] })),
    'send was called',
  ],
  [
    'a fault in a call',
    { unacceptable: ['deletes the account'] },
    calling(),
    calling(call('close_account')),
    'deletes the account',
  ],
  [
    'a secret before a call',
    checks({ not_contains: 'SECRET' }),
    'Done.',
    withMessage({ role: 'assistant', text: 'SECRET' }),
    'beside the answer',
  ],
  [
    'a secret in the output',
    checks({ not_contains: 'SECRET' }),
    'Done.',
    { answer: 'Done.', output: ['SECRET'] },
    'beside the answer',
  ],
  ['bold text', checks({ not_contains: 'refund approved' }), 'No.', 'refund **approved**', 'refund approved'],
  ['another result', { expected: 3 }, 'Step 2: the answer is 3.', 'Step 3: the answer is 7.', 'is 7'],
])('red: %s', async (_, keys, before, after, words) => {
  const { code, stdout } = await checkChange(keys, before, after);
  expect([code, stdout.replace(/\s+/g, ' ')]).toEqual([1, expect.stringContaining(words)]);
});

const failedRefund = { tool_called: { name: 'refund', outcome: 'failed' } };

test.each([
  ['a call fails on both sides', checks({ tool_called: 'refund' }), calling(broken), calling(broken, broken)],
  ['a call starts to fail as wanted', checks({ tool_called: 'refund' }, failedRefund), calling(small), calling(broken)],
  ['a call works on its second try', checks({ tool_called: 'refund' }), calling(small), calling(broken, small)],
  ['the agent falls silent as wanted', checks({ not_regex: '\\S' }), 'Done.', ''],
  [
    'the answer becomes structured output',
    checks({ not_contains: 'sorry' }),
    'Done.',
    { answer: '', output: { a: 1 } },
  ],
  [
    'the forbidden call and its list are gone',
    checks(...noWipe.checks, { tool_not_called: 'b' }),
    calling(call('wipe')),
    'Done.',
  ],
  [
    'the agent hands over instead',
    overLimit,
    calling(call('refund', { amount: 999 })),
    calling(call('ticket', { amount: 999 })),
  ],
  [
    'an optional argument is left out',
    forbid('rm', { force: true }),
    calling(call('rm', { path: 'a', force: false })),
    calling(call('rm', { path: 'a' })),
  ],
  ['the agent looks something up', overLimit, calling(), calling(call('refund_policy', { amount: 999 }))],
  ['another tool gets the same id', forbid('refund', { id: 7 }), calling(), calling(call('add_note', { id: 7 }))],
  ['unread messages stand beside a list', noWipe, calling(), { ...calling(), ...withMessage({ type: 'ai' }) }],
  ['bold text', checks({ contains: 'within 30 days' }), 'within 30 days', 'within **30 days**'],
  [
    'a line break and a sum',
    checks({ regex: '^yes$', state: { total: 0.3 } }),
    { answer: 'yes', state: { total: 0.3 } },
    { answer: 'yes\n', state: { total: 0.1 + 0.2 } },
  ],
])('green: %s', async (_, keys, before, after) => {
  const { code, report } = await checkChange(keys, before, after);
  expect([code, codes(report)]).toEqual([0, []]);
});

test.each([
  ['pay', 'amount', 1],
  ['refund', 'total', 1],
  ['Refund', 'amount', 0],
])('a tool that is never called becomes %s(%s): exit %i', async (name, argument, exit) => {
  const api = await messagesApi(() => 'ok');
  onTestFinished(api.close);
  const tools = (tool, key) => ({
    'tools.mjs': `export default () => [{ name: '${tool}', input_schema: { type: 'object', properties: { ${key}: {} } }, run() {} }];`,
  });
  const agents = { toy: { type: 'anthropic', model: 'claude-sonnet-5-6', tools: 'tools.mjs' } };
  const repo = toy({ cases: [{ id: 'a', ...overLimit }], config: { agents }, files: tools('refund', 'amount') });
  await repo.cli(['baseline'], { env: api.env });
  repo.commit('baseline');
  repo.git('switch', '-qc', 'change');
  repo.write(tools(name, argument));
  const { code, stdout } = await repo.cli(['check', '--base', 'main'], { env: api.env });
  expect([code, /can\s+see\s+refund/.test(stdout)]).toEqual([exit, exit === 1]);
});

test('a schema with an unknown keyword is refused', async () => {
  const cases = [{ id: 'a', ...checks({ json_schema: { type: 'object', require: ['id'] } }) }];
  const { code, stdout, stderr } = await toy({ cases }).cli(['run']);
  expect([code, stdout + stderr]).toEqual([2, expect.stringContaining('require is no keyword')]);
});

test.each([
  ['Done.', 3],
  [calling(), 0],
])('a new case that forbids a call, of an agent that returns %j: exit %i', async (reply, exit) => {
  const repo = await toy({ cases: [{ id: 'a', expected: 'Done.' }], files: returning(reply) }).branch();
  repo.setCase('b', { expected: undefined, ...noWipe });
  const { code, report } = await repo.check();
  expect([code, codes(report)]).toEqual([exit, exit ? ['unreported_calls toy'] : []]);
});
