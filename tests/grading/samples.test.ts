import { expect, test } from 'vitest';
import { validateCheck } from '../../src/grading/checks/registry.ts';
import { proveSamples } from '../../src/grading/samples.ts';
import { caseWith } from './grading.ts';

async function proved(keys) {
  const { problems, warnings } = await proveSamples([caseWith(keys)]);
  return [...problems, ...warnings].map(({ message }) => message);
}

test('samples are held to the checks on the answer alone', async () => {
  const checks = [{ number: 1280 }, { tool_called: 'search' }, { file: 'out.txt' }];
  expect(await proved({ checks, samples: { good: ['¥1,280.00'], bad: ['SO-1280'] } })).toEqual([]);
  expect(await proved({ checks, samples: { good: ['128'], bad: ['not 1280'] } })).toEqual([
    'case case: the good sample "128" is rejected by `number: 1280`: the answer contains 128, not 1280',
    'case case: the bad sample "not 1280" passes every check on the answer',
  ]);
});

test('a bad sample with no structured output counts as rejected', async () => {
  expect(await proved({ expected: { ok: true }, samples: { good: ['{"ok":true}'], bad: ['ok'] } })).toEqual([]);
});

test('a case that an empty answer passes gets a warning, unless more than code grades it', async () => {
  const checks = [{ not_contains: 'sorry' }, { tool_calls: { max: 3 } }];
  expect(await proved({ checks })).toEqual(['case case: an empty answer passes']);
  expect(await proved({ checks, mustMention: ['the total'] })).toEqual([]);
  expect(await proved({ checks: [...checks, { run: 'npm test' }] })).toEqual([]);
});

test.each([
  [{}, 'names no check'],
  [{ number: 1, exact: true }, 'no effect'],
  [{ contains: ['a', ' '] }, 'checks nothing'],
  [{ diff: { not_touches: [] } }, 'checks nothing'],
  [{ diff: { added: { min: 2, max: 1 } } }, 'min 2 above max 1'],
  [{ tool_calls: { min: 0 } }, 'checks nothing'],
  [{ run: ' ' }, 'checks nothing'],
  [{ diff: { not_touches: ['test\\**'] } }, 'matches no path'],
  [{ json_schema: { name: 'string' } }, 'name is no keyword'],
  [{ json_schema: { properties: { a: { requierd: ['b'] } } } }, 'requierd is no keyword'],
  [{ tool_not_called: 'Bash(git push*)' }, 'no tool has such a name'],
  [{ tool_order: ['mcp__shop__*'] }, 'no tool has such a name'],
  [{ regex: '(' }, 'Invalid regular expression'],
  [{ json_schema: { type: 'text' } }, 'json_schema'],
  [{ file: 'a/../../b' }, 'outside the workspace'],
  [{ file: { path: 'a', exists: false, contains: 'b' } }, 'must not exist'],
])('the check %j is refused before anything runs', async (check, message) => {
  expect(await validateCheck(check)).toMatchObject([{ message: expect.stringContaining(message) }]);
});
