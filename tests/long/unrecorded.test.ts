import { expect, test } from 'vitest';
import { codes, ids, row, toy, toyAgent, toyCase } from '../support/toy.ts';

const kinds = ({ unapproved }) => unapproved.map(({ kind, subject }) => `${kind} ${subject}`);
const merge = (repo) => repo.git('branch', '-f', 'main', repo.commit());
const start = (options = {}) => toy({ ...options, config: { baseline_runs: 4, ...options.config } }).branch();
const checks = [{ contains: 'o' }];

/** Runs the command that the last reason suggests. */
function accept(repo, { reasons }) {
  const [, command] = /`passbar (baseline .*) --note "why"`/.exec(reasons.findLast(({ fix }) => fix).fix);
  return repo.succeed([...command.split(' '), '--note', 'Agreed.']);
}

test('a new case that passes is green, and later changes do not run it', async () => {
  const repo = await start();
  repo.setCase('d');
  const added = await repo.check();
  expect(added.report).toMatchObject({ verdict: 'pass', warnings: [], rows: [{ id: 'd', change: 'new' }] });
  expect((await repo.cli(['check'])).code).toBe(0);
  expect((await repo.cli(['validate'])).stdout).toContain('case d is new');

  merge(repo);
  repo.write({ 'README.md': 'Hello.' });
  const { report } = await repo.check();
  expect(report).toMatchObject({ verdict: 'pass', total: 0, warnings: [] });
});

test('a new case that fails needs an approval', async () => {
  const repo = await start({ plan: { d: 'wrong' } });
  repo.setCase('d');
  const { report } = await repo.check();
  expect([report.verdict, kinds(report)]).toEqual(['fail', ['new_case_fails d']]);
  expect((await repo.cli(['check'])).code).toBe(1);
  await accept(repo, report);
  expect((await repo.check()).code).toBe(0);
});

test.each([
  ['case_removed d', (repo) => repo.write({ 'evals/cases/d.json': null })],
  ['case_edited d', (repo) => repo.setCase('d', { inputs: { more: { file: 'data/d.txt' } }, prompt: 'Easier.' })],
  ['case_edited d', (repo) => repo.write({ 'data/app/main.js': null })],
  ['case_edited d', (repo) => repo.write({ 'data/app/main.js': 'solved' })],
  ['case_moved d', (repo) => repo.setCase('d', { workspace: 'data/app', category: 'other' })],
  ['narrower_selection d.covers', (repo) => repo.setCase('d', { workspace: 'data/app', covers: ['x'] })],
  ['holdouts_removed hold-outs', (repo) => repo.write({ 'evals/holdouts': null })],
])('what was merged with no recording is guarded: %s', async (kind, change) => {
  const repo = await start({ files: { 'data/d.txt': '', 'data/app/main.js': '', 'data/app/other.js': '' } });
  repo.setCase('d', { workspace: 'data/app' });
  if (kind.startsWith('holdouts')) repo.write({ 'evals/holdouts/h.json': toyCase('h') });
  merge(repo);
  change(repo);
  const { report } = await repo.check();
  expect([report.verdict, kinds(report)]).toEqual(['fail', [kind]]);

  // Recording the result does not hide the change either.
  await repo.succeed(['baseline', '--new']);
  expect(kinds((await repo.check()).report)).toEqual([kind]);
  await accept(repo, report);
  expect((await repo.check()).code).toBe(0);
});

test('an unrecorded case is guarded even if it is invalid at the base', async () => {
  const repo = await start();
  repo.setCase('d', { colour: 'red' });
  merge(repo);
  repo.write({ 'evals/cases/d.json': null });
  expect(kinds((await repo.check()).report)).toEqual(['case_removed d']);
});

test('a case that only gains checks is green if it passes, and the new checks are guarded', async () => {
  const repo = await start({ cases: [{ id: 'a', checks }, 'b'], config: { on_drift: 'warn' } });
  repo.setCase('a', { checks: [{ contains: 'never' }, ...checks] });
  expect(kinds((await repo.check()).report)).toEqual(['new_case_fails a']);

  repo.setCase('a', { checks: [{ contains: 'k' }, ...checks] });
  const { report } = await repo.check();
  expect([report.verdict, row(report, 'a').baseline.runs]).toEqual(['pass', 4]);
  merge(repo);

  repo.setCase('a', { checks });
  expect(kinds((await repo.check()).report)).toEqual(['case_edited a']);

  repo.git('checkout', '.');
  await repo.succeed(['baseline', '--new']);
  expect((await repo.check()).report).toMatchObject({ verdict: 'pass', approvals: [], warnings: [] });
});

test('what the base has not recorded blocks nothing, and hides no weakening of the change', async () => {
  const repo = await start({ config: { bars: { default: '60%' } } });
  repo.setCase('a', { prompt: 'Another question.' });
  repo.write({ 'evals/cases/b.json': null });
  repo.configure({ bars: { default: '90%' } });
  merge(repo);
  repo.write({ 'agent/notes.md': 'Harmless.' });
  repo.setCase('a', { prompt: 'Another question.', checks });
  const { report } = await repo.check();
  expect([report.verdict, ids(report)]).toEqual(['pass', ['a', 'c']]);

  repo.setCase('a', { prompt: 'A third question.' });
  expect(codes((await repo.check()).report)).toEqual(['weakening a']);

  // These are the values that the baseline has, so only the base's files show that they are weaker.
  repo.setCase('a');
  repo.configure({});
  expect(kinds((await repo.check()).report)).toEqual(['lower_bar default', 'case_edited a']);
});

test.each([
  ['its folder', { evals: 'checks' }, ['--evals', 'checks']],
  ['its project', { evals: 'app/evals', agent: 'app/agent' }, ['-C', 'app']],
])('a suite that moves with %s is still compared with its old baseline', async (_, moves, flags) => {
  const repo = await start({ config: { agents: { toy: toyAgent } } });
  repo.setCase('d');
  merge(repo);
  repo.write({ 'app/README.md': '' });
  for (const [from, to] of Object.entries(moves)) repo.git('mv', from, to);
  expect((await repo.check(flags)).code).toBe(0);

  repo.write({
    [`${moves.evals}/baseline.json`]: null,
    [`${moves.evals}/cases/d.json`]: null,
    [`${moves.agent ?? 'agent'}/plan.json`]: { a: 'wrong' },
  });
  await repo.succeed(['baseline', ...flags]);
  const { report } = await repo.check(flags);
  expect([report.verdict, kinds(report)]).toEqual(['fail', ['case_removed d', 'lower_rate a']]);
  await accept(repo, report);
  expect((await repo.check(flags)).code).toBe(0);
});

test.each([
  ['the base commit', {}, 'flip d'],
  ['the rule for new cases, if the base commit cannot run', { 'Gemfile.lock': '{}' }, 'weakening d'],
])('a case that was merged unrecorded and now fails is caught by %s', async (_, files, code) => {
  const repo = await start({
    files: { 'Gemfile.lock': '', 'node_modules/x/index.js': '', '.gitignore': 'node_modules' },
  });
  repo.setCase('d');
  merge(repo);
  repo.plan({ d: 'wrong' });
  repo.write(files);
  expect(codes((await repo.check()).report)).toContain(code);
});
