import { expect, test } from 'vitest';
import { markNoise, NoiseMatcher } from '../../src/runner/replay/noise.ts';

const here = { time: 0, root: '/project' };
const matcher = new NoiseMatcher(here, here, () => false);

test('a part keeps its marks when more of its noise is learned', () => {
  const learned = matcher.learn(`"at ${markNoise('12ab34c', 'aaaaaaa')} in 7 of 7 ms"`, '"at 12ab34c in 9 of 7 ms"');
  expect(matcher.match([learned], ['"at 99ff00e in 12 of 7 ms"'])).toBeDefined();
  expect(matcher.match([learned], ['"at 99ff00e in 12 of 8 ms"'])).toBeUndefined();
});

test("a command's process group is noise, and its exit code is not", () => {
  const result = (code, group) => [`"Exit Code: ${code}\\nProcess Group PGID: ${group}"`];
  expect(matcher.match(result(1, 31), result(1, 102))).toBeDefined();
  expect(matcher.match(result(1, 31), result(2, 31))).toBeUndefined();
});
