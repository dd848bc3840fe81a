import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { inlineAgent } from '../support/inline-agent.ts';
import { messagesApi } from '../support/messages-api.ts';
import { project } from '../support/project.ts';
import { codes, row, toy, toyAgent, toyCase } from '../support/toy.ts';

/** Wrong while any file in `agent/` says "bad", or, for the cases it names, while `outage` is in the home folder. */
const reader = inlineAgent(`
import { existsSync, readdirSync, readFileSync } from 'node:fs';
const read = (file) => readFileSync(new URL(file, import.meta.url), 'utf8');
export default async ({ caseId }) => {
  const outage = process.env.HOME + '/outage';
  const down = existsSync(outage) && readFileSync(outage, 'utf8').includes(caseId);
  const notes = readdirSync(new URL('.', import.meta.url)).filter((file) => file.endsWith('.md')).map(read);
  return down || notes.includes('bad') || notes.includes('bad for ' + caseId) ? 'no' : 'ok';
};`);

const notes = { 'agent/one.md': 'fine', 'agent/two.md': 'fine', 'agent/three.md': 'fine' };
const reading = (options = {}) =>
  toy({ ...options, files: { 'agent/main.mjs': reader, ...notes, ...options.files } }).branch();
function outage(repo, cases) {
  writeFileSync(join(repo.home, 'outage'), cases);
  return repo;
}
const fiveOfFive = { passes: 5, runs: 5 };
const tenOfTen = { passes: 10, runs: 10 };

const attemptsOn = (repo, { journal }) =>
  readFileSync(join(repo.dir, journal), 'utf8')
    .match(/"harness":"[^"]*"/g)
    .map((each) => each.slice(11, -1));

test('each flip is traced to its own file among several, and nothing is left behind', async () => {
  const repo = await reading();
  repo.write({
    'agent/one.md': 'reworded',
    'agent/two.md': 'bad for a',
    'agent/new.md': 'bad for b',
    'README.md': 'x',
  });
  const status = repo.git('status', '--porcelain');
  const { code, report, stdout } = await repo.check();
  expect(code).toBe(1);
  expect(row(report, 'a')).toMatchObject({
    cause: 'pr',
    attribution: { base: tenOfTen, file: { path: 'agent/two.md', reverted: fiveOfFive } },
  });
  expect(row(report, 'b').attribution.file.path).toBe('agent/new.md');
  expect(row(report, 'c').cause).toBeUndefined();
  expect(stdout).toContain('broken by agent/two.md: 0 of 13 here, 5 of 5 with that file reverted');
  expect(attemptsOn(repo, report)).not.toContain('reverted:README.md');
  expect(repo.git('status', '--porcelain')).toBe(status);
  expect(readdirSync(repo.home).filter((name) => name.startsWith('passbar-'))).toEqual([]);
});

test('the only changed file is named with no further attempt', async () => {
  const repo = await reading();
  repo.write({ 'agent/two.md': 'bad for a' }).commit();
  const { report } = await repo.check();
  expect(row(report, 'a').attribution.file).toEqual({ path: 'agent/two.md', line: 1, reverted: tenOfTen });
  expect(new Set(attemptsOn(repo, report))).toEqual(new Set(['head', 'base']));
});

test('two files that each break the case: no single file explains it', async () => {
  const repo = await reading({ cases: ['a'] });
  repo.write({ 'agent/one.md': 'bad', 'agent/two.md': 'bad' });
  const { cause, attribution } = row((await repo.check()).report, 'a');
  expect([cause, attribution.file]).toEqual(['pr', undefined]);
  expect(attribution.note).toContain('No single file explains it');
});

test('reverts keep to their cap, and say which flips they did not reach', async () => {
  const repo = await reading({ cases: Array.from({ length: 30 }, (_, index) => `case-${index}`) });
  repo.write({ 'agent/one.md': 'reworded', 'agent/two.md': 'bad' });
  const { report } = await repo.check();
  expect(attemptsOn(repo, report).filter((name) => name.startsWith('reverted:')).length).toBeLessThanOrEqual(200);
  const said = report.rows.map(({ cause, attribution }) => `${cause} ${attribution.file?.path ?? attribution.note}`);
  expect(new Set(said)).toEqual(
    new Set(['pr agent/two.md', 'pr No file is named: the search ended with 2 of 2 changed files not ruled out.']),
  );
});

test('a case that fails on the base too is drift, and still blocks', async () => {
  const repo = await reading();
  outage(repo, 'a').write({ 'agent/one.md': 'reworded' });
  const { code, report } = await repo.check();
  expect(code).toBe(1);
  expect(row(report, 'a')).toMatchObject({ cause: 'drift', attribution: { base: { passes: 0, runs: 5 } } });
});

test("`on_drift: warn` excuses drift and its bars, but not the change's own flip", async () => {
  const repo = await reading({
    cases: ['a', 'b', { id: 'c', category: 'injection' }],
    config: { on_drift: 'warn', bars: { overall: 0.9, default: 0.8, categories: { injection: 1 } } },
  });
  outage(repo, 'a').write({ 'agent/one.md': 'reworded' });
  const excused = await repo.check();
  expect([excused.code, codes({ reasons: excused.report.warnings })]).toEqual([0, ['drift a']]);
  expect(row(excused.report, 'a')).toMatchObject({ change: 'flip', cause: 'drift' });

  outage(repo, 'a c').write({ 'agent/one.md': 'bad for b' });
  const { report } = await repo.check();
  expect(codes(report)).toEqual(['flip b', 'broken_bar basic', 'broken_bar overall']);
});

test('a failing base is not called drift when the dependencies it borrowed have changed', async () => {
  const repo = await reading({ cases: ['a'], config: { on_drift: 'warn' } });
  outage(repo, 'a').write({ 'agent/one.md': 'reworded', 'Gemfile.lock': '{}' });
  const { code, report } = await repo.check();
  expect([code, row(report, 'a').cause]).toEqual([1, 'unknown']);
  expect(row(report, 'a').attribution.note).toContain('Gemfile.lock changed');
});

test('a base that cannot run leaves the cause unknown, and the flip stands', async () => {
  const repo = await reading({ cases: ['a'], config: { on_drift: 'warn' } });
  repo.git('switch', '-q', 'main');
  repo.write({ 'agent/main.mjs': 'export default () => { throw new Error("broken"); };' }).commit();
  repo.git('switch', '-qC', 'change');
  repo.write({ 'agent/main.mjs': reader, 'agent/one.md': 'bad' });
  const { code, report } = await repo.check();
  expect([code, codes(report), row(report, 'a').cause]).toEqual([1, ['flip a'], 'unknown']);
});

test("a change of model is tried with the base's own definition, and passbar.yaml is named", async () => {
  const api = await messagesApi(({ body }) => (body.model === 'claude-haiku-5-5' ? 'no' : 'ok'));
  onTestFinished(api.close);
  const config = (model) => ({
    agents: { toy: { type: 'anthropic', model, system: 'system.md', harness: ['system.md'] } },
  });
  const repo = project({
    'evals/passbar.yaml': config('claude-sonnet-5-6'),
    'evals/cases/a.json': toyCase('a'),
    'system.md': 'Be brief.',
  });
  await repo.cli(['baseline'], { env: api.env });
  repo.commit();
  repo.write({ 'evals/passbar.yaml': config('claude-haiku-5-5'), 'system.md': 'Be very brief.' });
  const { report } = await repo.report(['check', '--base', 'main'], { env: api.env });
  expect(row(report, 'a').attribution.file).toEqual({ path: 'evals/passbar.yaml', line: 5, reverted: fiveOfFive });
});

test.each([
  ['module', { ...toyAgent }],
  ['command', { type: 'command', command: ['./.venv/bin/run', 'agent/print.mjs'], harness: ['agent/**'] }],
])('base code of a %s agent finds its dependencies in a project below the git root', async (_, agent) => {
  const repo = project({
    '.gitignore': 'node_modules/\n.venv/\n',
    'node_modules/words/index.js': 'exports.ok = "ok";',
    'shared/say.mjs': 'export { ok } from "words";',
    'app/.venv/bin/run': '#!/bin/sh\nexec node "$@"\n',
    'app/agent/main.mjs': 'import { ok } from "../../shared/say.mjs"; export default () => ok;',
    'app/agent/print.mjs': 'import answer from "./main.mjs"; console.log(answer());',
    'app/evals/passbar.yaml': { agents: { toy: agent } },
    'app/evals/cases/a.json': toyCase('a'),
  });
  chmodSync(repo.path('app/.venv/bin/run'), 0o755);
  await repo.cli(['-C', 'app', 'baseline']);
  repo.commit();
  repo.write({ 'app/agent/main.mjs': 'export default () => "no";', 'app/agent/a.md': 'new' });
  const { report } = await repo.report(['-C', 'app', 'check', '--base', 'main']);
  expect(row(report, 'a')).toMatchObject({ cause: 'pr', attribution: { file: { path: 'agent/main.mjs' } } });
});

test('a rename that only works whole: no single file explains it', async () => {
  const repo = await reading({ cases: ['a'] });
  repo.write({ 'agent/main.mjs': null, 'agent/next.mjs': 'export default () => "no";' });
  repo.configure({ agents: { toy: { ...toyAgent, module: 'agent/next.mjs' } } });
  const { cause, attribution } = row((await repo.check()).report, 'a');
  expect([cause, attribution.note]).toEqual(['pr', expect.stringContaining('No single file explains it')]);
});
