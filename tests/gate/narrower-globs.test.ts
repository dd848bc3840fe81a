import { expect, test } from 'vitest';
import { narrows } from '../../src/baseline/policy-weakenings.ts';

test.each([
  [['agent/**'], ['agent/**/!(system.md)']],
  [['agent/**'], ['agent/**/[!s]*']],
  [['agent/**'], ['**/*any*']],
  [['agent'], ['*']],
  [['.claude'], ['.*']],
  [['!docs/**'], ['agent/x.md', '!docs/**']],
  [['!docs/**'], []],
  [
    ['agent/**', '!agent/*.md', 'agent/system.md'],
    ['agent/**', 'agent/system.md', '!agent/*.md'],
  ],
  [['agent/**'], ['agent/**', '!agent/README.md']],
])('%j to %j is narrower', (before, after) => {
  expect(narrows(before, after)).toBe(true);
});

test.each([
  [['agent/*.md'], ['agent/**']],
  [['agent'], ['agent/**']],
  [['./agent/'], ['**']],
  [['CLAUDE.md'], ['*.md']],
  [['agent/[ab].md'], ['tools/**', 'agent/[ab].md']],
  [['agent/**', '!agent/README.md'], ['agent/**']],
  [['!docs/**'], ['**']],
  [
    ['agent/**', '!agent/README.md'],
    ['agent/**', 'tools/**', '!agent/README.md'],
  ],
])('%j to %j is not', (before, after) => {
  expect(narrows(before, after)).toBe(false);
});
