import { expect, test } from 'vitest';
import { project } from '../support/project.ts';

const rows = (...all) => ({ rows: all.map(([id, pass, score = Number(pass)]) => ({ id, pass, score })) });
const compare = (a, b) => project({ 'a.json': a, 'b.json': b }).cli(['compare', 'a.json', 'b.json']);

test('rows are aligned by id, and a pass that became a fail is named on stderr', async () => {
  const { code, stdout, stderr } = await compare(
    rows(['x', true], [7, false, 0.25]),
    rows(['7', true], ['x', false, 0.5]),
  );
  expect(code).toBe(1);
  expect(stdout).toMatch(/x .* -0\.50/);
  expect(stdout).toMatch(/7 .*fixed.* \+0\.75/);
  expect(stderr).toBe('1 case regressed from pass to fail:\n  x went from pass to fail.\n');
});

test('a row that was not measured is not counted among the regressions', async () => {
  const { stderr } = await compare(rows(['x', true], ['y', true]), rows(['x', false]));
  expect(stderr).toContain('1 case regressed from pass to fail, and 1 could not be compared:');
});

test.each([
  ['a lower score that still passes, and a new failing row', rows(['x', true, 0.8], ['y', false]), 0],
  ['a row that was not measured', rows(['x', null, null]), 3],
  ['a row that is gone', rows(['y', true]), 3],
  ['a repeated id', rows(['x', true], ['x', false]), 2],
  ['no rows', rows(), 2],
  ['a row with no `pass`', { rows: [{ id: 'x', score: 1 }] }, 2],
  ['a file that is not JSON', '{"rows": [', 2],
  ['a file saved with a byte-order mark', `\uFEFF${JSON.stringify(rows(['x', true]))}\r\n`, 0],
  ['a scripted report beside a live one', { scripted: true, ...rows(['x', true]) }, 2],
])('%s', async (_, after, code) => {
  expect((await compare({ scripted: false, ...rows(['x', true]) }, after)).code).toBe(code);
});

test('cost and time are compared over the cases that both reports measured', async () => {
  const took = (id, usd) => ({ id, pass: true, attempts: [{ tokens: 100, usd, duration_ms: 2000 }] });
  const { stdout } = await compare({ rows: [took('x', 0.01)] }, { rows: [took('x', 0.03), took('new', 5)] });
  expect(stdout).toMatch(/Cost +\$0.0100 +\$0.0300 +3×\nTokens +100 +100 +0\nTime +2.0s +2.0s +0/);
});
