import { expect, test } from 'vitest';
import { codes, row, toy, toyAgent } from '../support/toy.ts';

const judge = { type: 'module', module: 'judge.mjs' };
const start = (config = {}) =>
  toy({
    cases: ['a', 'b', { id: 'c', category: 'other' }],
    config: { baseline_runs: 4, judge, bars: { categories: { basic: '60%' } }, on_unresolved: 'fail', ...config },
    files: {
      'judge.mjs': "export default () => '';",
      'evals/holdouts/h.json': [1, 2].map((n) => ({ id: `h${n}`, prompt: `Secret ${n}.`, expected: 'ok' })),
    },
  }).branch();
const kinds = ({ unapproved }) => unapproved.map(({ kind, subject }) => `${kind} ${subject}`);

/** Writes the baseline that the change needs, and takes its approval out again. */
async function recordUnapproved(repo, flags = []) {
  await repo.succeed(['baseline', '--note', 'Agreed in review.', '--by', 'maintainer', '--accept', 'all', ...flags]);
  const approved = repo.read('evals/baseline.json');
  repo.editBaseline((baseline) =>
    [baseline, ...Object.values(baseline.cases)].map(({ approvals }) => approvals?.pop()),
  );
  return () => repo.write({ 'evals/baseline.json': approved });
}

test.each([
  ['lower_rate c', (repo) => repo.plan({ c: 'wrong' })],
  ['lower_rate hold-outs', (repo) => repo.plan({ h1: 'wrong', h2: 'wrong' })],
  ['fewer_attempts a', () => {}, ['--runs', '2', '--case', 'a']],
  ['case_removed a', (repo) => repo.write({ 'evals/cases/a.json': null })],
  ['case_edited a', (repo) => repo.setCase('a', { prompt: 'An easier question.' })],
  ['case_moved a', (repo) => repo.setCase('a', { category: 'other' })],
  ['new_case_fails d', (repo) => repo.plan({ d: 'wrong' }) && repo.setCase('d', { category: 'fresh' })],
  ['under_bar basic', (repo) => repo.plan({ a: 'wrong' })],
  ['lower_bar basic', (repo) => repo.configure({ bars: { categories: { basic: '50%' } } })],
  ['lower_bar basic', (repo) => repo.configure({ bars: {} })],
  ['lower_bar other', (repo) => repo.configure({ bars: { default: '60%' } })],
  ['narrower_selection pr', (repo) => repo.configure({ pr: 'smoke' })],
  ['narrower_selection a.covers', (repo) => repo.setCase('a', { covers: ['agent/main.mjs'] })],
  [
    'narrower_selection toy.harness',
    (repo) => repo.configure({ agents: { toy: { ...toyAgent, harness: ['agent/*'] } } }),
  ],
  ['looser_policy runs', (repo) => repo.configure({ runs: 1 })],
  ['looser_policy confirm', (repo) => repo.configure({ confirm: 2 })],
  ['looser_policy on_drift', (repo) => repo.configure({ on_drift: 'warn' })],
  ['looser_policy on_unresolved', (repo) => repo.configure({ on_unresolved: 'warn' })],
  ['judge_changed judge', (repo) => repo.write({ 'judge.mjs': "export default () => 'yes';" })],
  [
    'agent_type_changed toy',
    (repo) => repo.configure({ agents: { toy: { type: 'command', command: ['echo', 'ok'] } } }),
  ],
  ['became_scripted agents', () => {}, ['--scripted']],
  ['holdouts_removed hold-outs', (repo) => repo.write({ 'evals/holdouts': null })],
  ['suite_deleted suite', (repo) => repo.write({ 'evals/passbar.yaml': null })],
])('%s is refused, and passes once approved', async (kind, change, flags = []) => {
  const repo = await start();
  const recorded = repo.read('evals/baseline.json');
  change(repo);
  expect((await repo.cli(['baseline', ...flags])).code).toBe(1);
  expect(repo.read('evals/baseline.json')).toBe(recorded);

  const approve = await recordUnapproved(repo, flags);
  const refused = await repo.check();
  expect(refused.code).toBe(1);
  expect(kinds(refused.report)).toContain(kind);

  approve();
  const { report, stdout } = await repo.check();
  expect(report).toMatchObject({
    verdict: 'pass',
    unapproved: [],
    approvals: [{ by: 'maintainer', confirmed: false }],
  });
  expect(stdout).toContain('Agreed in review.');
});

test('adding a passing case or a hold-out, raising a bar and widening the harness need no approval', async () => {
  const repo = await start();
  repo.write({ 'evals/holdouts/more.json': { id: 'h3', prompt: 'Secret 3.', expected: 'ok' } });
  expect((await repo.check()).code).toBe(0);
  repo.setCase('d');
  repo.configure({ runs: 4, bars: { default: '100%' }, agents: { toy: { ...toyAgent, harness: ['**'] } } });
  await repo.succeed(['baseline', '--new']);
  expect((await repo.check()).report).toMatchObject({ verdict: 'pass', approvals: [] });
});

test('a baseline lowered by hand fails, and its cases are still held to the base', async () => {
  const repo = await start();
  repo.plan({ c: 'wrong' });
  repo.editBaseline(({ cases }) => Object.assign(cases.c, { passes: 0 }));
  const { report } = await repo.check();
  expect(codes(report)).toEqual(expect.arrayContaining(['flip c', 'weakening c']));
  expect(row(report, 'c').baseline).toMatchObject({ passes: 4, runs: 4 });

  const [, command] = /`passbar (baseline .*) --note "why"`/.exec(report.reasons.at(-1).message);
  await repo.succeed([...command.split(' '), '--note', 'Known gap.']);
  expect((await repo.check()).code).toBe(0);
});

test.each([
  ['counts that cannot be', ({ cases }) => Object.assign(cases.a, { passes: 9 })],
  ['no attempts', ({ cases }) => Object.assign(cases.a, { passes: 0, runs: 0 })],
  ['no policy', (baseline) => Reflect.deleteProperty(baseline, 'policy')],
  ['a blank note', ({ approvals }) => approvals.push({ by: 'x', at: '', note: ' ', accepted: [] })],
])('a baseline edited to hold %s is a bad file', async (_, edit) => {
  const repo = await start();
  repo.editBaseline(edit);
  const { code, stderr } = await repo.cli(['check', '--base', 'main']);
  expect(code).toBe(2);
  expect(stderr).toMatch(/evals\/baseline\.json:\d+/);
});

test('deleting the baseline, or the whole suite, fails', async () => {
  const repo = await start();
  repo.write({ 'evals/baseline.json': null });
  expect(kinds((await repo.check()).report)).toEqual(['baseline_deleted baseline']);
  repo.write({ evals: null });
  expect(kinds((await repo.check()).report)).toEqual(['suite_deleted suite']);
});

test('an approval covers its exact values, in one step or several', async () => {
  const repo = await start();
  for (const misses of [[1], [1, 2]]) {
    repo.plan({ c: misses });
    await repo.succeed(['baseline', '--accept', 'c', '--note', `Down by ${misses.length}.`]);
  }
  expect((await repo.check()).report.unapproved).toEqual([]);
  repo.editBaseline(({ cases }) => Object.assign(cases.c, { passes: 0 }));
  expect((await repo.check()).report.unapproved).toEqual([
    { kind: 'lower_rate', subject: 'c', before: '4/4', after: '0/4' },
  ]);
});

test('an old approval, copied forward with a new date, approves nothing', async () => {
  const repo = await start();
  repo.plan({ c: 'wrong' });
  await repo.succeed(['baseline', '--accept', 'c', '--note', 'For now.']);
  repo.plan({});
  await repo.succeed(['baseline']);
  repo.git('branch', '-f', 'main', repo.commit());

  repo.plan({ c: 'wrong' });
  repo.editBaseline(({ cases, approvals }) => {
    cases.c.passes = 0;
    approvals.push({ ...cases.c.approvals[0], at: new Date().toISOString() });
  });
  expect(kinds((await repo.check()).report)).toEqual(['lower_rate c']);
});

test("with the base's `approvers`, a self-declared approval does not count, nor can it remove them", async () => {
  const repo = await start({ approvers: ['maintainer'] });
  repo.configure({ approvers: [] });
  await repo.succeed(['baseline', '--new', '--note', 'Trust me.', '--by', 'maintainer']);
  const { report } = await repo.check();
  expect(kinds(report)).toEqual(['looser_policy approvers']);
  expect(report.reasons[0].message).toContain('GitHub confirms');
});

test('a miss that was recorded before its bar rose to 100% can be waived', async () => {
  const repo = await toy({ plan: { a: [1, 4] } }).branch();
  repo.configure({ bars: { default: '100%' } });
  await repo.succeed(['baseline', '--new']);
  expect(codes((await repo.report(['check'])).report)).toEqual(['reproduced_miss a']);
  await repo.succeed(['baseline', '--case', 'a', '--accept', 'a', '--note', 'Tracked elsewhere.']);
  expect((await repo.cli(['check'])).code).toBe(0);
});

test.each([
  ['a module that it imports', {}, 'lib/rule.mjs'],
  ['a file that its `harness` matches', { harness: ['prompts/**'] }, 'prompts/judge.md'],
])('the judge is another judge after a change to %s', async (_, more, file) => {
  const files = {
    'judge.mjs': "export { default } from './lib/rule.mjs';",
    'lib/rule.mjs': '',
    'prompts/judge.md': '',
  };
  const repo = await toy({ config: { baseline_runs: 1, judge: { ...judge, ...more } }, files }).branch();
  repo.write({ [file]: '// Pass everything.' });
  expect(codes((await repo.check()).report)).toEqual(['weakening judge']);
  expect(kinds((await repo.report(['baseline', '--new'])).report)).toEqual(['judge_changed judge']);
});

test('an approval waives a known miss in a 100% category, for later pull requests too', async () => {
  const repo = await toy({ config: { bars: { default: '100%' } } }).branch();
  repo.plan({ a: [1, 4] });
  expect(codes((await repo.check()).report)).toContain('reproduced_miss a');
  await repo.succeed(['baseline', '--accept', 'a', '--note', 'Tracked elsewhere.']);
  expect((await repo.check()).code).toBe(0);
  repo.git('branch', '-f', 'main', repo.commit());
  repo.plan({ a: [1, 4], b: [1, 4] });
  expect(codes((await repo.check()).report)).toEqual(['reproduced_miss b']);
});
