import { stripVTControlCharacters } from 'node:util';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { renderTerminal } from '../../src/report/terminal/terminal.ts';
import { attempt, blocked, flip, reason, report, row } from './sample-reports.ts';

const plain = (shown, width = Number.POSITIVE_INFINITY) => renderTerminal(shown, { color: false, width });

const usingTool = (use, rest = {}) => {
  const tools = { get_order: { calls: 1, errors: 0, invalid_arguments: 0, denied: 0, duration_ms: 600, ...use } };
  return plain(report({ rows: [row('total', 'p', { attempts: [attempt(1, 'pass', { tools })], ...rest })] }));
};

test('each case has a line, aligned with Chinese text too', () => {
  const lines = plain(blocked()).split('\n').slice(0, 5);
  expect(lines[2].split(/ {2,}/)).toEqual([
    'august-total',
    'checks',
    'worse',
    '0 of 5',
    '0.00',
    '2',
    '0',
    '1,500',
    '$0.0040',
    '1.2s',
  ]);
  expect(lines[3]).toContain('退款说明');
  expect(new Set(lines.map((line) => stringWidth(line))).size).toBe(1);
});

test('a failure shows its criterion beside the answer, and the verdict comes last', () => {
  const text = plain(blocked());
  expect(text).toMatch(/august-total got worse[^✗]*number: 1280[^✗]*│ They add up to 900\./);
  expect(text.split('\n\n').at(-1)).toMatch(/^Failed: this change breaks august-total/);
});

test('sentences wrap to the width, and colour changes nothing else', () => {
  const long = 'word '.repeat(60);
  const flips = [flip('total', { attempts: [attempt(1, 'fail', { answer: long })] })];
  const shown = blocked(flips, { warnings: [reason('note', 'x', long)] });
  expect(
    Math.max(
      ...plain(shown, 100)
        .split('\n')
        .map((line) => stringWidth(line)),
    ),
  ).toBeLessThanOrEqual(100);
  const colored = renderTerminal(shown, { color: true, width: 100 });
  expect(colored).toContain('\u001b[31m');
  expect(stripVTControlCharacters(colored)).toBe(plain(shown, 100));
});

test('a category with nothing to be held to is not said to pass', () => {
  const shown = report();
  Object.assign(shown.categories[0], { bar: null, baseline: null, rate: 0 });
  expect(plain(shown)).toMatch(/^lookup .* no bar$/m);
});

test('one attempt of unknown price makes its case’s cost unknown', () => {
  const attempts = [attempt(1, 'pass'), attempt(2, 'pass', { usd: null })];
  expect(plain(report({ rows: [row('total', 'pp', { attempts })] })).split('\n')[1]).toContain('unknown');
});

test('time is shown for each tool, and ordinary use earns no hint', () => {
  expect(usingTool({ calls: 2 })).toMatch(/get_order +2 +0 +300ms +600ms/);
  expect(usingTool({ calls: 2 })).not.toContain('hint');
});

test('many calls to one tool suggest that it returns too little', () => {
  expect(usingTool({ calls: 6 })).toMatch(/hint: get_order .*total.*too little/);
});

test('invalid arguments suggest an unclear description, unless the case expects errors', () => {
  const use = { errors: 1, invalid_arguments: 1 };
  expect(usingTool(use)).toMatch(/hint: get_order .*description.*unclear/);
  expect(usingTool(use, { expects_tool_errors: true })).not.toContain('hint');
});

test.each([
  ['noise', {}, [], 'low, within noise'],
  ['a fall that the base shares', { cause: 'drift' }, [], 'low, on the base too'],
  ['errors on both sides', {}, [reason('outage', 'total')], 'not measured'],
])('a group that is low because of %s says so', (_, rest, reasons, label) => {
  const overall = { ...report().overall, rate: 0, result: 'warn' };
  const text = plain(report({ rows: [row('total', 'fff', rest)], overall, reasons }));
  expect(text).toMatch(new RegExp(`^overall .* ${label}$`, 'm'));
});
