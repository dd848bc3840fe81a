import { expect, test } from 'vitest';
import { validateCheck } from '../../src/grading/checks/registry.ts';
import { checked } from './grading.ts';

test.each([
  ['refund\n', 'a refund now', 'none'],
  ['/refund(ed)?/i', 'REFUNDED', 'fund'],
  ['/api/v1/users', 'GET /api/v1/users', 'api'],
  ['\\/api\\/', 'GET /api/', 'api'],
  ['(?m)\\Ayes\\Z', 'yes\n', 'no\nyes'],
  ['^a\\\\Z\\z', 'a\\Z', 'a\\Z\n'],
  ['\\bотмена\\b', 'это отмена.', 'отменами'],
  ['\\bcafé\\b', 'un café noir', 'un thé'],
  ['^отмен\\w+$', 'отменить', 'отмен'],
  ['^yes$', '\n yes ', 'oh yes'],
  ['\\Ay[^a]s', 'yes', ' yes'],
  ['^(?!.*sorry)', 'fine', 'sorry'],
  ['[\\]\\-[:]\\p{Lu}', ']É', ']é'],
])('%j matches %j, and not %j', async (pattern, match, other) => {
  expect(await validateCheck({ not_regex: pattern })).toEqual([]);
  const passes = async (check) => [(await checked(check, match)).pass, (await checked(check, other)).pass];
  expect(await passes({ regex: pattern })).toEqual([true, false]);
  expect(await passes({ not_regex: pattern })).toEqual([false, true]);
});

test.each([
  '/SO-\\d+/',
  '/refund/',
  '[[:digit:]]+',
  'a\\hb',
  '[\\h]',
  '\\Qa.b\\E',
  '\\pL',
  '\\x{41}',
  'ab{,3}',
  '\bword\b',
  '(?P<id>a)',
  '(?x) a',
  'a++',
  'sorry|',
  '.*',
])('%j is refused', async (pattern) => {
  expect((await validateCheck({ not_regex: pattern })).map(({ warning }) => warning)).toEqual([undefined]);
});

test('a `set` between slashes finds what it names', async () => {
  expect((await checked({ set: { pattern: '/SO-\\d+/g', equals: [] } }, 'SO-12')).pass).toBe(false);
});
