import { symlinkSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { indexProjectFiles } from '../../src/project/files.ts';
import { openWorkingTree } from '../../src/project/revision.ts';
import { messagesApi } from '../support/messages-api.ts';
import { project } from '../support/project.ts';
import { row, toy } from '../support/toy.ts';

const cases = ['greet', 'refund', 'sums'].map((id) => ({ id, category: id, prompt: id, expected: 'ok' }));

async function shop(answer, agent = {}) {
  const api = await messagesApi(answer);
  onTestFinished(api.close);
  const repo = project({
    'system.md': 'Be exact.',
    'evals/cases/all.json': cases,
    'evals/passbar.yaml': {
      agents: { shop: { type: 'anthropic', model: 'old', system: 'system.md', ...agent } },
      prices: { old: { input: 4, output: 4 }, new: { input: 1, output: 1 } },
    },
  });
  return { repo, api, run: (...args) => repo.report(args, { env: api.env }) };
}

test('two models are compared side by side, in both directions, and a worse case fails', async () => {
  const { run } = await shop(({ body, prompt }) =>
    (body.model === 'new' ? 'refund' : 'sums') === prompt ? 'no' : 'ok',
  );
  const { code, report, stdout } = await run('compare', '--model', 'old', '--model', 'new');
  expect(code).toBe(1);
  expect(report).toMatchObject({ mode: 'compare', sides: { before: 'old', after: 'new' }, warnings: [] });
  expect(report.rows.map(({ change }) => change)).toEqual(['held', 'flip', 'fixed']);
  expect(row(report, 'greet')).toMatchObject({ runs: 3, baseline: { passes: 3, runs: 3 } });
  expect(report.spend.now.usd / report.spend.before.usd).toBeCloseTo(0.25);
  expect(stdout).toMatch(/Cost .* −75%/);
  expect(stdout).toContain('Mixed: B (new) is worse in refund, and better in sums');
});

test("one model is compared with the config's, and a single failure is called noise", async () => {
  let failed = false;
  const { run } = await shop(({ body }) => {
    const fails = body.model === 'new' && !failed;
    failed ||= fails;
    return fails ? 'no' : 'ok';
  });
  const { code, report, stdout } = await run('compare', '--model', 'new');
  expect([code, report.sides]).toEqual([0, { before: 'old', after: 'new' }]);
  expect(stdout).toContain('In 1 case the counts differ by no more than noise explains.');
  expect(stdout).toContain('No clear difference');
});

test.each(['old', 'new'])('an unknown model (%s) stops the comparison, which is inconclusive', async (unknown) => {
  const { run } = await shop(({ body }) =>
    body.model === unknown ? { status: 404, message: `model: ${unknown}` } : 'ok',
  );
  const { code, report } = await run('compare', '--model', 'new');
  expect(code).toBe(3);
  expect(report.reasons.map(({ code }) => code)).toContain('unknown_model');
});

test('a gateway that answers both names with one model is reported', async () => {
  const { run } = await shop(() => ({ text: 'ok', model: 'old' }));
  const { report } = await run('compare', '--model', 'new');
  expect(report.warnings).toMatchObject([{ code: 'same_model', subject: 'old' }]);
});

test('`run --model` asks that model, and neither its report nor a comparison can become the baseline', async () => {
  const { repo, api, run } = await shop(() => 'ok');
  for (const command of ['run', 'compare']) {
    await repo.cli([command, '--model', 'new', '--out', 'other.json'], { env: api.env });
    const { code, stderr } = await repo.cli(['baseline', '--from', 'other.json']);
    expect([code, stderr]).toEqual([2, expect.stringContaining('did not measure the agents as the config has them')]);
  }
  const { report } = await run('run', '--model', 'new');
  expect([report.model, report.models]).toEqual(['new', { shop: ['new'] }]);
});

test('an agent that chooses its own model is refused', async () => {
  const { code, stderr } = await toy().cli(['compare', '--model', 'a', '--model', 'b']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('"toy" chooses its own model')]);
});

test('`--without` empties a file that the config names, in a copy', async () => {
  const { repo, run } = await shop(({ system, prompt }) => (prompt === 'sums' && !system ? 'no' : 'ok'));
  const { code, report, stdout } = await run('compare', '--without', 'system.md');
  expect([code, row(report, 'sums').change]).toEqual([0, 'fixed']);
  expect(stdout).toContain('Better: B (with it) is better in sums');
  expect(repo.read('system.md')).toBe('Be exact.');
});

test('a case that only ends in errors on the first side is named in a warning', async () => {
  const { run } = await shop(({ system, prompt }) => (prompt === 'sums' && !system ? { status: 400 } : 'ok'));
  const { stdout } = await run('compare', '--without', 'system.md');
  expect(stdout).toContain('warning: Side A: sums ended in an error');
});

test('`--without` removes other files, and the copy has ignored builds and installed packages', async () => {
  const repo = project({
    '.gitignore': 'dist\nnode_modules\n',
    'skills/sums/SKILL.md': 'Add.',
    'node_modules/word/index.js': "module.exports = 'ok';",
    'dist/agent.mjs': `import { existsSync } from 'node:fs';
      import word from 'word';
      export default ({ caseId }) => caseId !== 'sums' || existsSync(new URL('../skills/sums/SKILL.md', import.meta.url)) ? word : 'no';`,
    'evals/cases/all.json': cases,
    'evals/passbar.yaml': { agents: { shop: { type: 'module', module: 'dist/agent.mjs', harness: ['skills'] } } },
  });
  repo.commit('start');
  const { report } = await repo.report(['compare', '--without', 'skills/sums']);
  expect(report.rows.map(({ change, errors }) => [change, errors])).toEqual([
    ['held', 0],
    ['held', 0],
    ['fixed', 0],
  ]);
});

test('a file behind an absolute link is not changed through the copy', async () => {
  const repo = project({ 'a.md': 'A.' });
  symlinkSync(project({ 'system.md': 'Shared.' }).dir, repo.path('link'));
  repo.commit('start');
  const copy = await openWorkingTree(await indexProjectFiles(repo.dir, 'evals')).checkout();
  await expect(copy.edit(new Map([['link/system.md', '']])).finally(copy.remove)).rejects.toThrow(
    'a copy cannot change it',
  );
  expect(repo.read('link/system.md')).toBe('Shared.');
});

test.each([
  [['--without', 'typo.md'], 'matches no harness file'],
  [['--model', 'a', '--model', 'b', '--model', 'c'], 'Only two versions'],
  [['a.json', 'b.json', '--model', 'a'], 'not clear what to compare'],
  [['a.json'], 'not clear what to compare'],
])('%j is refused', async (flags, message) => {
  const { repo } = await shop(() => 'ok');
  const { code, stderr } = await repo.cli(['compare', ...flags]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test('neither model has all its attempts started first, where they would meet a cold start', async () => {
  const { run, api } = await shop(() => 'ok');
  await run('compare', '--model', 'old', '--model', 'new', '--runs', '8');
  const places = (model) => api.requests.flatMap(({ body, number }) => (body.model === model ? number : []));
  const meanPlace = (model) => places(model).reduce((sum, place) => sum + place) / places(model).length;
  expect(Math.abs(meanPlace('old') - meanPlace('new'))).toBeLessThan(6);
});
