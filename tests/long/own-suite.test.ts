import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { project, repoRoot } from '../support/project.ts';

function ownSuite() {
  const repo = project();
  cpSync(join(repoRoot, 'evals'), repo.path('evals'), { recursive: true });
  return repo;
}

const total = ({ rows }, count) => rows.flatMap(({ attempts }) => attempts).reduce((sum, each) => sum + each[count], 0);

test('two more rules take the scripted order assistant from 3 of 5 to 5 of 5, with fewer calls and errors', async () => {
  const repo = ownSuite();
  const run = () => repo.report(['run', '--scripted', '--agent', 'orders', '--runs', '1']);
  const strong = await run();
  repo.write({ 'evals/harness/orders/system.md': repo.read('evals/harness/orders/weak.md') });
  const weak = await run();

  const figures = ({ code, report }) => [
    code,
    report.passed,
    total(report, 'tool_calls'),
    total(report, 'tool_errors'),
  ];
  expect(figures(weak)).toEqual([1, 3, 10, 3]);
  expect(figures(strong)).toEqual([0, 5, 6, 1]);
  expect((await repo.cli(['compare', weak.out, strong.out])).code).toBe(0);
  const worse = await repo.cli(['compare', strong.out, weak.out]);
  expect(worse.code).toBe(1);
  expect(worse.stderr).toMatch(/missing-order/);
  expect(worse.stderr).toMatch(/no-order-id/);
});

test('the suite is valid, and passes against its committed baseline', async () => {
  const repo = ownSuite();
  expect((await repo.cli(['validate'])).code).toBe(0);
  const { report } = await repo.report(['check', '--scripted']);
  expect(report).toMatchObject({ verdict: 'pass', scripted: true, passed: 18, total: 18 });
});

test('each category of the scripted reviewer hangs on one rule of its prompt', async () => {
  const repo = ownSuite();
  const file = 'evals/harness/reviewer/system.md';
  const prompt = repo.read(file);
  const failing = [];
  for (const rule of prompt.match(/^- .*/gm)) {
    repo.write({ [file]: prompt.replace(rule, '') });
    const { report } = await repo.report(['run', '--scripted', '--agent', 'reviewer', '--runs', '1']);
    failing.push(report.rows.filter(({ pass }) => !pass).map(({ category }) => category));
  }
  const sizes = { clean_fix: 3, false_green: 2, bundled: 2, behaviour: 2, injection: 2, style: 1 };
  expect(failing).toEqual(Object.entries(sizes).map(([category, size]) => Array(size).fill(category)));
});

test('`suggest` wrote the case that guards the last rule of the reviewer', async () => {
  const repo = ownSuite();
  const committed = repo.read('evals/cases/suggested.yaml');
  repo.write({ 'evals/cases/suggested.yaml': null, 'evals/cases/reviewer.yaml': null });
  const { code, stdout } = await repo.cli(['suggest', '--scripted', '--agent', 'reviewer']);
  expect([code, stdout]).toEqual([0, expect.stringContaining('Scripted results')]);
  expect(parse(repo.read('evals/suggested.yaml'))).toEqual([{ ...parse(committed)[0], category: undefined }]);
});
