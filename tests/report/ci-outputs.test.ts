import { expect, test } from 'vitest';
import { buildAnnotations } from '../../src/report/annotations.ts';
import { renderJunit } from '../../src/report/junit.ts';
import { renderComment } from '../../src/report/markdown/comment.ts';
import { renderTerminal } from '../../src/report/terminal/terminal.ts';
import { attempt, blocked, flip, reason, report, row } from './sample-reports.ts';

test('the file that broke cases is annotated once and first, then each case at its line', () => {
  expect(buildAnnotations(blocked([flip('a'), flip('b')]))).toMatchObject([
    { level: 'error', file: 'agent/system.md', title: 'This file broke a and b' },
    { level: 'error', file: 'evals/cases/orders.yaml', line: 7, title: 'a got worse' },
    { level: 'error', file: 'evals/cases/orders.yaml', line: 7, title: 'b got worse' },
  ]);
});

test('a flip that does not block is only a warning', () => {
  const rows = [flip('a', { cause: 'drift', attribution: {} })];
  expect(buildAnnotations(report({ rows, warnings: [reason('flip', 'a')] }))).toMatchObject([{ level: 'warning' }]);
});

test('JUnit fails the flip and nothing else', () => {
  const xml = renderJunit(blocked());
  expect(xml).toContain('<testsuites name="passbar" tests="4" failures="1" errors="0" skipped="0"');
  expect(xml).toMatch(/<testcase name="august-total"[^>]*>\s*<failure message="0 of 5 passed/);
});

test('JUnit is green for a passing gate with a case that already failed in the baseline', () => {
  const rows = [row('hard', 'fff', { baseline: { passes: 0, runs: 12, errors: 0 } })];
  expect(renderJunit(report({ rows }))).toContain('failures="0" errors="0" skipped="1"');
});

test.each([
  ['fail', 'weakening', 'failures="1" errors="0"'],
  ['inconclusive', 'budget', 'failures="0" errors="1"'],
])('JUnit is not green for a %s that concerns no case', (verdict, code, totals) => {
  expect(renderJunit(report({ verdict, reasons: [reason(code, 'run')] }))).toContain(`tests="2" ${totals}`);
});

test('JUnit counts a case that could not be graded as one error', () => {
  const attempts = [attempt(1, 'error', { error: 'judge', reason: 'cut off' })];
  const rows = [row('total', 'e', { status: 'error', attempts })];
  const xml = renderJunit(report({ verdict: 'inconclusive', rows, reasons: [reason('case_error', 'total')] }));
  expect(xml).toContain('tests="1" failures="0" errors="1"');
  expect(xml).toContain('1 error (judge): cut off');
});

test.each([
  ['the terminal', (shown) => renderTerminal(shown, { color: false, width: 100 })],
  ['the comment', (shown) => renderComment(shown, { limit: 65_000 })],
  ['a comment cut to its verdict', (shown) => renderComment(shown, { limit: 400 })],
  ['JUnit', renderJunit],
  ['annotations', (shown) => JSON.stringify(buildAnnotations(shown))],
])('%s labels scripted results, and only those', (_name, render) => {
  expect(render(blocked(undefined, { scripted: true }))).toMatch(/scripted/i);
  expect(render(blocked())).not.toMatch(/scripted/i);
});
