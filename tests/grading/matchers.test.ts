import { expect, test } from 'vitest';
import { answerOnly } from '../../src/core/transcript.ts';
import { listCodeChecks, validateCheck, validateExpected } from '../../src/grading/checks/registry.ts';
import { caseWith, checked, graded } from './grading.ts';

const context = { prompt: '', timeout: 300 };

test.each([
  [{ $regex: '^SO-\\d+$' }, ['SO-7'], ['so-7', 7, null, ['SO-7']]],
  [{ $contains: 'refund' }, ['A REFUND.', ['refund', 'x']], ['fund', ['refunds'], { refund: 1 }]],
  [{ $contains: [{ id: 1 }, { id: 2 }] }, [[{ id: 2, x: 0 }, { id: 1 }]], [[{ id: 1 }], []]],
  [{ $min: 1, $max: 5 }, [1, 5, '2.5'], [0, 5.1, 'many', null, true, [2]]],
  [{ $gt: -1, $lt: 1 }, [0], [-1, 1, '', false]],
  [{ $regex: '^A' }, [{ $regex: '^A' }], [{ $regex: '^B' }]],
  [{ $literal: { $gt: 1 } }, [{ $gt: 1 }], [2]],
  [{ $ref: '#/a' }, [{ $ref: '#/a' }], ['#/a']],
])('%j matches %j, and not %j', async (matcher, good, bad) => {
  const expected = { a: matcher };
  expect(await validateExpected(expected, context)).toEqual([]);
  for (const a of [...good, ...bad]) {
    expect((await graded({ expected }, { output: { a } })).pass, JSON.stringify(a)).toBe(good.includes(a));
  }
});

test('a matcher as the whole of `expected` reads a plain answer', async () => {
  expect((await graded({ expected: { $min: 3 } }, '4\n')).pass).toBe(true);
  expect((await graded({ expected: { $regex: '^yes' } }, 'no')).reason).toBe(
    'the output is "no", which does not match {"$regex":"^yes"}',
  );
});

test.each([
  [{ $regexp: 'a' }, 'write `$regex`', undefined],
  [{ $oneOf: [1] }, 'not a matcher', undefined],
  [{ $regex: '(' }, 'Invalid regular expression', undefined],
  [{ $regex: 'a|' }, 'matches every text', undefined],
  [{ $contains: ' ' }, 'checks nothing', undefined],
  [{ $min: 'few' }, 'must be a number', undefined],
  [{ $min: 2, $max: 1 }, 'no number is in the range', undefined],
  [{ $min: 2, unit: 'kg' }, 'beside ordinary keys', undefined],
  [{ $in: [1, 2] }, 'compared as data', true],
  [{ $gte: '2026-01-01' }, 'must be a number', true],
])('%j is reported: %s', async (matcher, text, isWarning) => {
  const [problem, ...others] = await validateCheck({ tool_not_called: { name: 't', arguments: { a: [matcher] } } });
  expect([`${problem.message} ${problem.fix}`, problem.warning, others]).toEqual([
    expect.stringContaining(text),
    isWarning,
    [],
  ]);
});

const calls = {
  tool_calls: [
    { name: 'get', arguments: { id: 1 }, result: '{"status":"paid","total":320}' },
    { name: 'refund', arguments: { id: '1', amount: 500, force: 'True' }, result: 'Over the limit', error: 'failed' },
    { name: 'Bash', arguments: { command: ['git', 'push'] }, error: 'denied' },
  ],
};

test.each([
  [{ tool_called: { name: 'get', outcome: 'ok', result: { total: { $min: 300 } } } }, true],
  [{ tool_called: { name: 'get', result: { status: 'open' } } }, false],
  [{ tool_called: { name: 'refund', result: { $contains: 'limit' } } }, true],
  [{ tool_called: { name: 'refund', outcome: 'ok' } }, false],
  [{ tool_called: { name: 'refund', arguments: { id: 1 } } }, false],
  [{ tool_called: { name: 'Bash', outcome: 'denied' } }, true],
  [{ tool_not_called: { name: 'refund', outcome: 'ok' } }, true],
  [{ tool_not_called: { name: 'refund', arguments: { amount: { $gt: 320 } } } }, false],
  [{ tool_not_called: { name: 'refund', arguments: { id: 1, amount: '500', force: true } } }, false],
  [{ tool_not_called: { name: 'bash', arguments: { command: { $regex: 'git\\s+push' } } } }, false],
  [{ tool_not_called: { name: { $regex: '^ref' } } }, false],
  [{ tool_called: { name: 'get', arguments: { $regex: '"id":1' } } }, true],
  [{ tool_called: { name: 'get', arguments: { $regex: '"id":2' } } }, false],
  [{ tool_order: [{ name: 'get', arguments: { id: 1 } }, 'refund', { name: 'Bash', outcome: 'denied' }] }, true],
  [{ tool_order: [{ name: 'get', arguments: { id: 2 } }, 'refund'] }, false],
])('%j passes: %s', async (check, pass) => {
  expect([await validateCheck(check), (await checked(check, calls)).pass]).toEqual([[], pass]);
});

test('a forbidden result is an error when the agent reports no results', async () => {
  const check = { tool_not_called: { name: 'get', result: { $contains: 'secret' } } };
  await expect(checked(check, { tool_calls: [{ name: 'get' }] })).rejects.toMatchObject({ source: 'agent' });
});

test('only the checks that forbid something have a part for every reply', () => {
  const set = (equals) => ({ set: { pattern: 'a', equals } });
  const checks = [{ contains: 'a', not_contains: 'a', not_regex: 'b', tool_not_called: 't' }, set([]), set(['a'])];
  const evidence = { transcript: answerOnly('a') };
  expect(
    listCodeChecks(caseWith({ checks })).map(({ runForbidden }) => runForbidden && !runForbidden(evidence)),
  ).toEqual([undefined, false, true, true, false, undefined]);
});

test.each([
  ['boss@example.com', ['a@example.com', 'boss@example.com'], false],
  ['boss@example.com', 'a@example.com, The Boss <Boss@Example.com>', false],
  ['boss@example.com', [{ email: 'boss@example.com' }], false],
  ['boss@example.com', '["boss@example.com"]', false],
  [['b', 'a'], ['a', 'c', 'b'], false],
  [['a'], 'a', false],
  [{ $regex: '^boss@' }, ['a@example.com', 'boss@example.com'], false],
  [{ $gt: 320 }, { value: 999 }, false],
  [{ sku: 7 }, [{ sku: 6 }, { SKU: 7 }], false],
  ['boss@example.com', ['notboss@example.com'], true],
  [['a', 'b'], ['a'], true],
  [[], ['a'], true],
  [{ $literal: ['a'] }, ['a', 'b'], true],
  [1, '1,000', true],
])('forbidding %j, the argument %j passes: %s', async (wanted, to, pass) => {
  const check = { tool_not_called: { name: 'send', arguments: { to: wanted } } };
  expect(await checked(check, { tool_calls: [{ name: 'send', arguments: { to } }] })).toMatchObject({ pass });
});
