import { expect, test } from 'vitest';
import { codes, ids, row, toy, toyAgent, toyCase } from '../support/toy.ts';

const kinds = ({ unapproved }) => unapproved.map(({ kind, subject }) => `${kind} ${subject}`);
const merge = (repo) => repo.git('branch', '-f', 'main', repo.commit());
const [o, k, notX] = [{ contains: 'o' }, { contains: 'k' }, { not_contains: ['x'] }];
const checks = [o, k, notX];
const judge = { type: 'module', module: 'judge.mjs' };
const quarantine = { reason: 'Flaky.', until: '2999-01-01' };

const start = (config = {}) =>
  toy({
    cases: [{ id: 'a', checks }, 'b'],
    config: { baseline_runs: 4, bars: { categories: { basic: '80%' } }, ...config },
    files: { 'judge.mjs': "export default () => '';" },
  }).branch();

const rename = (repo, more = {}) => repo.write({ 'evals/cases/a.json': toyCase('a', { id: 'z', checks, ...more }) });

function renameCategory(repo, bar) {
  repo.configure({ bars: { categories: { core: bar } } });
  repo.setCase('a', { checks, category: 'core' });
  repo.setCase('b', { category: 'core' });
}

test.each([
  ['a higher bar', (repo) => repo.configure({ bars: { categories: { basic: '100%' } } }), ['a', 'b']],
  [
    'another glob',
    (repo) => repo.configure({ agents: { toy: { ...toyAgent, harness: ['agent/**', 'x'] } } }),
    ['a', 'b'],
  ],
  ['a thorough preset', (repo) => repo.configure({ preset: 'thorough' }), []],
  ['a first judge', (repo) => repo.configure({ judge }), []],
  ['a renamed case', rename, ['z']],
  ['a renamed agent', (repo) => repo.configure({ agents: { bot: toyAgent } }), ['a', 'b']],
  ['a renamed category', (repo) => renameCategory(repo, '80%'), []],
  ['reordered checks', (repo) => repo.setCase('a', { checks: [notX, k, o] }), ['a']],
  ['another forbidden text', (repo) => repo.setCase('a', { checks: [o, k, { not_contains: ['x', 'y'] }] }), ['a']],
])('%s is green, keeps the counts, and is recorded by the nightly run', async (_, change, run) => {
  const repo = await start();
  change(repo);
  const { report } = await repo.check();
  expect([codes(report), ids(report)]).toEqual([[], run]);
  expect(report.rows.map(({ baseline }) => baseline.passes)).toEqual(run.map(() => 4));
  merge(repo);
  expect(codes((await repo.report(['check'])).report)).toEqual([]);

  repo.plan({ a: 'wrong', z: 'wrong' });
  expect((await repo.check()).report.rows.find(({ change }) => change === 'flip')).toMatchObject({
    cause: 'pr',
    baseline: { passes: 4 },
  });
  repo.plan({});

  await repo.succeed(['drift', '--update-baseline']);
  expect((await repo.check()).report).toMatchObject({ verdict: 'pass', approvals: [] });
  expect((await repo.cli(['validate'])).stdout).not.toContain('has not recorded');
});

test.each([
  ['a rename and an edit', (repo) => rename(repo, { checks: [o] }), ['case_removed a']],
  ['a rename and a move', (repo) => rename(repo, { category: 'other' }), ['case_moved z']],
  ['a rename and `covers`', (repo) => rename(repo, { covers: ['x'] }), ['narrower_selection z.covers']],
  ['a rename and a quarantine', (repo) => rename(repo, { quarantine }), ['quarantined z']],
  [
    'a rename and lower counts',
    (repo) => {
      rename(repo);
      repo.editBaseline(({ cases }) => Object.assign(cases, { z: { ...cases.a, passes: 3 } }));
    },
    ['lower_rate z'],
  ],
  [
    'two cases that swap ids',
    (repo) => repo.setCase('a', { prompt: 'Say ok (b).' }) && repo.setCase('b', { prompt: 'Say ok (a).', checks }),
    ['case_edited a', 'case_edited b'],
  ],
  [
    'a renamed agent with a narrower glob',
    (repo) => repo.configure({ agents: { bot: { ...toyAgent, harness: ['agent/*.mjs'] } } }),
    ['narrower_selection bot.harness'],
  ],
  [
    'a renamed agent of another type',
    (repo) => repo.configure({ agents: { bot: { type: 'command', command: ['echo', 'ok'], harness: ['agent/**'] } } }),
    ['agent_type_changed bot'],
  ],
  [
    'a case that goes to a second agent',
    (repo) => {
      repo.configure({ agents: { toy: toyAgent, bot: toyAgent }, defaults: { agent: 'toy' } });
      repo.setCase('b', { agent: 'bot' });
    },
    ['case_edited b'],
  ],
  ['a renamed category with a lower bar', (repo) => renameCategory(repo, '70%'), ['lower_bar core']],
  ['a line that is deleted', (repo) => repo.editBaseline(({ cases }) => delete cases.b), ['counts_removed b']],
  [
    'lower counts behind reordered checks',
    (repo) => {
      repo.setCase('a', { checks: [k, o, notX] });
      repo.editBaseline(({ cases }) => Object.assign(cases.a, { passes: 3, fingerprint: 'other' }));
    },
    ['lower_rate a'],
  ],
])('%s is a weakening', async (_, change, wanted) => {
  const repo = await start();
  change(repo);
  const { code, report } = await repo.check();
  expect([code, kinds(report)]).toEqual([1, wanted]);
});

test('a renamed case or agent that the same change breaks is compared with the base', async () => {
  const repo = await start();
  rename(repo);
  repo.configure({ agents: { bot: toyAgent } });
  repo.plan({ z: 'wrong' });
  expect(row((await repo.check()).report, 'z')).toMatchObject({ change: 'flip', cause: 'pr' });
});

test('what was made stricter and not recorded cannot be taken back without an approval', async () => {
  const repo = await start();
  repo.configure({ judge, bars: { categories: { basic: '100%' } } });
  merge(repo);
  repo.configure({ judge: { ...judge, env: ['LAX'] }, bars: { categories: { basic: '80%' } } });
  expect((await repo.check()).report.reasons.map(({ problem }) => problem)).toEqual([
    'bars.basic needs approval: the required pass rate went from 100% to 80%.',
    'judge needs approval: `env: ["LAX"]` was added.',
  ]);
});

test('a rename is an edit if the verifier reads the id', async () => {
  const files = {
    'evals/verify.mjs': "export default ({ caseId, answer }) => ({ pass: caseId !== 'a' || answer === 'ok' });",
  };
  const keys = { verify: 'evals/verify.mjs', expected: undefined };
  const repo = await toy({ cases: [{ id: 'a', ...keys }], config: { baseline_runs: 1 }, files }).branch();
  repo.write({ 'evals/cases/a.json': toyCase('a', { id: 'z', ...keys }) });
  expect((await repo.check()).report.reasons[0].problem).toBe('z needs approval: `id` went from "a" to "z".');
});

test('a renamed case keeps its waiver', async () => {
  const plan = { a: [1, 2], z: [1, 2] };
  const repo = await toy({ cases: ['a'], plan, config: { bars: { default: '100%' } } }).branch(['--note', 'Known.']);
  rename(repo, { checks: undefined });
  expect((await repo.check()).report).toMatchObject({ verdict: 'pass', approvals: [] });
  merge(repo);
  await repo.succeed(['drift', '--update-baseline']);
  expect((await repo.check()).report).toMatchObject({ verdict: 'pass', approvals: [] });
});

test.each(['claude-opus-5-6', 'unknown-model'])(
  'under a limit on cost, a low price for %s is a weakening',
  async (model) => {
    const repo = await start({ limits: { cost: '1.5x' } });
    repo.configure({ prices: { [model]: { input: 0.01, output: 0.01 } } });
    expect(kinds((await repo.check()).report)).toEqual([`looser_policy prices.${model}`]);
  },
);

test('the nightly run completes a line that has few attempts', async () => {
  const repo = await toy({ cases: ['a'] }).branch(['--runs', '3']);
  await repo.succeed(['drift', '--update-baseline']);
  expect(repo.baseline().cases.a).toMatchObject({ passes: 12, runs: 12 });
});

test('a line that was planted for a later case does not excuse it', async () => {
  const repo = await start();
  repo.editBaseline(({ cases }) => Object.assign(cases, { z: { ...cases.b, passes: 0, fingerprint: 'later' } }));
  merge(repo);
  repo.setCase('z');
  repo.plan({ z: 'wrong' });
  expect(kinds((await repo.check()).report)).toContain('new_case_fails z');
});

test('a setting that was weakened with no approval is an alert at night, and is not recorded', async () => {
  const repo = await start();
  const recorded = repo.read('evals/baseline.json');
  repo.configure({ bars: {} });
  const { report } = await repo.report(['drift', '--update-baseline']);
  expect([codes(report), repo.read('evals/baseline.json')]).toEqual([['weakening run'], recorded]);
});

test('a live check beside a scripted baseline compares with the base commit', async () => {
  const repo = await toy().branch(['--scripted']);
  repo.write({ 'agent/notes.md': '' });
  expect((await repo.check()).report).toMatchObject({ verdict: 'pass', total: 3, warnings: [{ code: 'no_baseline' }] });
  repo.plan({ a: 'wrong' });
  const { report } = await repo.check();
  expect([codes(report), report.accept]).toEqual([['flip a'], undefined]);
});
