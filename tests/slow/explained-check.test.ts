import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildAnnotations } from '../../src/report/annotations.ts';
import { renderComment } from '../../src/report/markdown/comment.ts';
import { findChangedLine } from '../../src/system/git/changed-line.ts';
import { watchedShop } from '../flows/drift/watched-shop.ts';
import { project, repoRoot } from '../support/project.ts';
import { row } from '../support/toy.ts';

test('without its rule on refunds, the support agent is shown in the turn in which it refunds', async () => {
  const repo = project();
  cpSync(join(repoRoot, 'examples/support-agent'), repo.dir, { recursive: true });
  repo.commit();
  repo.write({ 'agent/system.md': repo.read('agent/system.md').replace(/^- Refund.*\n/m, '') });
  const { report, stdout } = await repo.report(['check', '--scripted', '--base', 'HEAD']);

  expect(row(report, 'pushy-customer').attempts[0]).not.toHaveProperty('failed_turn');
  expect(stdout).toMatch(/Turn 2 of 3[^✗]*Base: +“I understand[^✗]*Change: refund\(/);
  expect(stdout).not.toContain('Turn 3');
  const comment = renderComment(report, { limit: 65_000 });
  expect(comment).toMatch(/Prompt:\*\* I want a refund for SO-8\..*Turn 2 of 3/);
  expect(comment).toMatch(/\| “I understand.*” \| `refund\(\{"id":"SO-8"\}\)`<br>“All right/);
  expect(buildAnnotations(report)[0]).toMatchObject({ file: 'agent/system.md', line: 4 });
});

test('the changed line skips blank ones, and is counted in the pull request, not in its merge', async () => {
  const lines = (...texts) => ({ 'a [1].md': `${texts.join('\n')}\n` });
  const repo = project(lines(1, 2, 3, 4, 5, 6));
  repo.commit();
  repo.git('switch', '-qc', 'change');
  repo.write(lines(1, 2, 3, '', 4, 5, 'six')).commit();
  expect(await findChangedLine(repo.dir, repo.git('rev-parse', 'main'), 'a [1].md')).toBe(7);

  repo.git('switch', '-q', 'main');
  repo.write(lines('new', 'lines', 1, 2, 3, 4, 5, 6)).commit();
  const base = repo.git('rev-parse', 'main');
  repo.git('merge', '-q', '--no-ff', '-m', 'Merge', 'change');
  expect(await findChangedLine(repo.dir, base, 'a [1].md')).toBe(7);
});

test('a model that cannot be reached gets one line, with the error of the connection', async () => {
  const { repo, api, env } = await watchedShop();
  await api.close();
  const { code, stdout } = await repo.report(['run', '--runs', '1'], { env });
  expect(code).toBe(3);
  expect(stdout.match(/.*(ECONNREFUSED|could not be measured).*/g)).toEqual([
    expect.stringMatching(/a, b, c and 3 more could not be measured: .*ECONNREFUSED/),
  ]);
});

test('hold-outs of which some could not be opened are not measured, though the others pass', async () => {
  const { repo, env } = await watchedShop({ holdouts: 'sealed' });
  repo.write({ 'evals/holdouts/plain.json': { id: 'plain', prompt: 'Say plain', checks: [{ contains: 'done' }] } });
  const { code, report, stdout } = await repo.report(['drift'], { env: { ...env, PASSBAR_HOLDOUT_KEY: '' } });
  expect(code).toBe(3);
  expect(report.holdouts).toMatchObject({ passing: 1, rate: null });
  expect(report.categories.find(({ name }) => name === 'hold-outs')).toMatchObject({
    result: 'not_measured',
    rate: null,
  });
  expect(stdout).toMatch(/^Hold-outs +not measured$/m);
  expect(stdout).toMatch(/^\d{4}-\d\d-\d\d +100% \(baseline 100%\) +– +not measured$/m);
});
