import { expect, onTestFinished, test } from 'vitest';
import { digestHarness } from '../../src/flows/drift/setup.ts';
import { describeSetupChanges } from '../../src/report/drift/changes.ts';
import { renderComment } from '../../src/report/markdown/comment.ts';
import { loadSuite } from '../../src/suite/load.ts';
import { messagesApi } from '../support/messages-api.ts';
import { project } from '../support/project.ts';
import { codes, ids, row, toy, toyAgent } from '../support/toy.ts';

const config = { baseline_runs: 3, confirm: 0 };

test('a file above the project root runs the case that covers it, is not reused, and is blamed', async () => {
  const agent = { type: 'module', module: 'main.mjs', harness: ['../../prompts/*.md'] };
  const cases = ['a', 'b'].map((id) => ({ id, prompt: 'Say ok.', expected: 'ok', covers: `../../shared/${id}.mjs` }));
  const repo = project({
    'teams/billing/evals/passbar.yaml': { agents: { agent }, ...config },
    'teams/billing/evals/cases/all.json': cases,
    'teams/billing/main.mjs':
      'export default async ({ caseId }) => (await import("../../shared/" + caseId + ".mjs")).default;',
    'shared/a.mjs': 'export default "ok";',
    'shared/b.mjs': 'export default "ok";',
    'prompts/system.md': '',
  });
  await repo.cli(['baseline', '-C', 'teams/billing']);
  repo.commit();
  repo.write({ 'shared/a.mjs': 'export default "no";', 'other/notes.md': '' });
  const { report } = await repo.report(['check', '--base', 'main', '--reuse', '-C', 'teams/billing']);
  expect([codes(report), ids(report), report.reused]).toEqual([['flip a'], ['a'], 0]);
  expect(row(report, 'a').attribution.file.path).toBe('../../shared/a.mjs');
});

test('a suite setting runs the cases only if it changes how attempts end', async () => {
  const repo = await toy({ config }).branch();
  repo.configure({ concurrency: 2, budget: { minutes: 5 } });
  expect(ids((await repo.check()).report)).toEqual([]);
  for (const change of [{ timeout: 200 }, { prices: { 'claude-sonnet-5-6': { input: 9, output: 9 } } }]) {
    repo.configure(change);
    expect((await repo.check(['--reuse'])).report).toMatchObject({
      total: 3,
      reused: 0,
      triggers: ['evals/passbar.yaml'],
    });
  }
});

test('a shard is of another run if a module that the agent imports differs', async () => {
  const repo = toy({
    config,
    files: { 'agent/main.mjs': "export { default } from '../lib.mjs';", 'lib.mjs': 'export default () => "ok";' },
  });
  repo.commit();
  const { out } = await repo.report(['run', '--shard', '1/1']);
  repo.write({ 'lib.mjs': 'export default () => "no";' });
  expect(await repo.cli(['merge', out])).toMatchObject({ code: 2, stderr: expect.stringContaining('another run') });
});

test("the comment lists the ignored files and `validate`'s warnings, also when nothing ran", async () => {
  const repo = toy({
    config: { ...config, agents: { toy: { ...toyAgent, harness: ['agent/**', 'promts/**'] } } },
    cases: [{ id: 'a', expected: undefined, checks: [{ not_contains: 'no' }] }],
    files: { 'evals/gold.json': {}, 'evals/README.md': '' },
  });
  repo.write({ 'agent/main.mjs': `${repo.read('agent/main.mjs')}\nconst load = (name) => import(name);` });
  await repo.branch();
  repo.write({ 'prompts/system.md': '' });
  const { report, stdout } = await repo.check();
  expect(report).toMatchObject({ total: 0, ignored: ['prompts/system.md'] });
  expect(stdout).toMatch(/Ignored 1 changed file.*\sprompts\/system\.md/s);

  const comment = renderComment(report, { limit: 60_000 });
  expect(comment).toContain('prompts/system.md');
  const validation = (await repo.succeed(['validate'])).stdout;
  for (const warning of [
    /promts.* matches no file/,
    /main\.mjs.*This import cannot be followed/,
    /judge: evals\/gold\.json\./,
    /an empty answer passes/,
  ]) {
    expect(validation).toMatch(warning);
    expect(comment).toMatch(warning);
  }
});

test('a check names a case that it ran and that is too flaky to guard', async () => {
  const repo = await toy({ plan: { a: [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12] } }).branch();
  repo.write({ 'agent/notes.md': '' });
  const { warnings } = (await repo.check()).report;
  expect(warnings.map(({ message }) => message).join()).toContain('too flaky to guard: a.');
});

test('a `!` glob that leaves out an imported file needs an approval, wherever it stands', async () => {
  const repo = await toy({ config }).branch();
  repo.configure({ agents: { toy: { ...toyAgent, harness: ['README.md', '!lib', 'agent/**'] } } });
  expect((await repo.cli(['baseline'])).stdout).toContain('so fewer cases may run');
});

test("the nightly run's digest of the harness covers imports and the suite's `timeout`, and no other file", async () => {
  const repo = toy({ files: { 'agent/main.mjs': "import '../lib.mjs';", 'lib.mjs': '', 'other.mjs': '' } });
  const digests = [];
  for (const change of [
    () => {},
    () => repo.write({ 'other.mjs': '1' }),
    () => repo.write({ 'lib.mjs': '1' }),
    () => repo.configure({ timeout: 9 }),
  ]) {
    change();
    digests.push(await digestHarness(await loadSuite(repo.dir, 'evals')));
  }
  expect(digests.map((each) => digests.indexOf(each))).toEqual([0, 0, 2, 3]);
});

test.each([
  ['imports', "export { default } from '../words/answer.mjs';", 'words/answer.mjs', 'export default () => "$";'],
  [
    'reads',
    "import fs from 'node:fs'; export default () => fs.readFileSync('words/answer.md', 'utf8');",
    'words/answer.md',
    '$',
  ],
])('among 25 changed docs, the file that the agent %s is blamed', async (_, main, file, text) => {
  const repo = await toy({
    cases: ['a'],
    config: { ...config, agents: { toy: { ...toyAgent, harness: undefined } } },
    files: { 'agent/main.mjs': main, [file]: text.replace('$', 'ok') },
  }).branch();
  const docs = Array.from({ length: 25 }, (_, n) => [`docs/${n}.md`, 'Words.']);
  repo.write({ ...Object.fromEntries(docs), [file]: text.replace('$', 'no') });
  expect(row((await repo.check()).report, 'a').attribution.file.path).toBe(file);
});

test('with no `harness`, a prompt above the project root runs the cases of an agent that runs code', async () => {
  const repo = project({
    'teams/billing/evals/passbar.yaml': { agents: { agent: { type: 'module', module: 'main.mjs' } }, ...config },
    'teams/billing/evals/cases/all.json': [{ id: 'a', prompt: 'Say ok.', expected: 'ok' }],
    'teams/billing/main.mjs': "import fs from 'node:fs'; export default () => fs.readFileSync('../../say.md', 'utf8');",
    'say.md': 'ok',
  });
  await repo.cli(['baseline', '-C', 'teams/billing']);
  repo.commit();
  repo.write({ 'say.md': 'no' });
  const { report } = await repo.report(['check', '--base', 'main', '-C', 'teams/billing']);
  expect([codes(report), row(report, 'a').attribution.file.path]).toEqual([['flip a'], '../../say.md']);
});

test.each([
  [{}, 'README.md', 0],
  [{}, 'system.md', 3],
  [{ tools: 'tools.mjs' }, 'README.md', 3],
])(
  'with no `harness` and no key, an `anthropic` agent with %j and an edit to %s exits %i',
  async (keys, file, code) => {
    const agent = { type: 'anthropic', model: 'claude-sonnet-5-6', system: 'system.md', ...keys };
    const files = { 'system.md': 'Be brief.', 'tools.mjs': 'export default () => [];' };
    const repo = toy({ cases: ['a'], config: { ...config, reuse: false, agents: { toy: agent } }, files });
    const api = await messagesApi(() => 'ok');
    onTestFinished(api.close);
    expect((await repo.cli(['baseline'], { env: api.env })).code).toBe(0);
    repo.commit();
    repo.write({ [file]: 'More.' });
    expect((await repo.check()).code).toBe(code);
  },
);

test('a digest that was made by earlier rules is no change of the harness, unless a commit shows one', () => {
  const before = { models: {}, cli_versions: {}, rubric_versions: {}, commit: 'a', harness: '1' };
  const now = { ...before, harness: '2', harness_rules: 2 };
  expect(describeSetupChanges(before, now, [])).toEqual(['Nothing in this repository changed.']);
  expect(describeSetupChanges(before, { ...now, commit: 'b' }, [])).toEqual([]);
  expect(describeSetupChanges(before, { ...now, commit: 'b' }, ['b Edit'])).toEqual(['Harness commit b Edit']);
  expect(describeSetupChanges(now, { ...now, harness: '3' }, [])).toEqual(['The harness changed.']);
});
