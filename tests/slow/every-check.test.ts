// The gate guards each check of each case, at any pass rate.

import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inlineAgent } from '../support/inline-agent.ts';
import { codes, row, toy, toyAgent } from '../support/toy.ts';

/** Does what `agent/plan.json` says. `every` gives what it does in every second attempt, and a case's id what it does there. */
const agent = inlineAgent(`
import { existsSync, readFileSync } from 'node:fs';
export default async ({ attempt, caseId }) => {
  const plan = JSON.parse(readFileSync(new URL('./plan.json', import.meta.url), 'utf8'));
  const { answer = 'ok', call, status, tokens = 1000, calls = [] } = { ...plan, ...plan[caseId], ...(attempt % (plan.period ?? 2) === 0 && plan.every) };
  const drifted = existsSync(process.env.HOME + '/drift-' + caseId);
  if (status) throw Object.assign(new Error('a bug'), { statusCode: status });
  const tool_calls = call ? [{ name: call, arguments: {} }] : (calls ?? undefined);
  return { answer: drifted ? answer.replace('ok', 'no') : answer, tool_calls, usage: { input_tokens: tokens, output_tokens: 0 } };
};`);

/** Says no to each question that the answer names, and cannot read an answer that says "harm". */
const judge = inlineAgent(`
export default async ({ prompt }) => {
  if (prompt.includes('harm')) return 'I cannot read this.';
  const questions = prompt.split('Questions:').at(-1).trim().split('\\n');
  const answers = questions.map((_, at) => ({ evidence: 'Seen.', answer: prompt.includes('miss-' + (at + 1)) ? 'no' : 'yes' }));
  return JSON.stringify({ answers });
};`);

const rubric = { version: '1', bar: 0.8, questions: ['One?', 'Two?', 'Three?', 'Four?', 'Five?'] };

async function prepare(cases, before, after, config = {}) {
  const files = { 'agent/main.mjs': agent, 'judge/main.mjs': judge, 'evals/rubrics/tone.yaml': rubric };
  const judged = { judge: { type: 'module', module: 'judge/main.mjs' }, agents: { toy: toyAgent } };
  const repo = toy({ cases, plan: before, files, config: { ...judged, ...config } });
  await repo.branch(['--note', 'Start.', '--accept', 'all']);
  repo.plan(after);
  return repo;
}

const change = async (...args) => (await prepare(...args)).check();

test('an agent that fails everything is red, though no case passed more than half the time', async () => {
  const cases = Array.from({ length: 20 }, (_, index) => `case-${index}`);
  const { code, report } = await change(cases, { every: { answer: 'no' } }, { answer: 'no' });
  expect([code, report.rows.filter(({ cause }) => cause === 'pr').length]).toEqual([1, 20]);
  expect(row(report, 'case-0').attribution.file.path).toBe('agent/plan.json');
});

test('a case that already fails is red when it starts to call a forbidden tool, and the report names that check', async () => {
  const cases = [{ id: 'a', expected: undefined, checks: [{ contains: 'never' }, { tool_not_called: 'wipe' }] }];
  const { code, report, stdout } = await change(cases, { call: 'look' }, { call: 'wipe' });
  expect([code, codes(report)]).toEqual([1, ['flip a']]);
  expect(row(report, 'a').attribution).toMatchObject({ check: { criterion: 'tool_not_called: wipe' }, file: {} });
  expect(stdout).toContain('passed the check "tool_not_called: wipe"');
});

test('the judge guards a case that already fails a check', async () => {
  const cases = [{ id: 'a', expected: 'never', unacceptable: ['is rude'] }];
  expect(codes((await change(cases, {}, { answer: 'miss-1' })).report)).toEqual(['flip a']);
});

test('one question of a rubric is guarded, though the case still meets the rubric’s bar', async () => {
  const cases = [{ id: 'a', expected: undefined, rubric: 'evals/rubrics/tone.yaml' }];
  const { report } = await change(cases, {}, { answer: 'miss-3' });
  expect([codes(report), row(report, 'a').attribution.check.criterion]).toEqual([['flip a'], 'Three?']);
});

test('errors that look like the provider’s are red when only the change has them', async () => {
  const { code, report, stdout } = await change(['a'], {}, { every: { status: 500 } });
  expect([code, codes(report), row(report, 'a').cause]).toEqual([1, ['flip a'], 'pr']);
  expect(stdout.replace(/\s+/g, ' ')).toContain('they come with this change');
  expect(stdout).not.toContain('--accept');
});

test('a change is red when the judge cannot read half of its answers', async () => {
  const cases = [{ id: 'a', expected: undefined, unacceptable: ['is rude'] }];
  const { code } = await change(cases, {}, { every: { answer: 'harm' } }, { bars: { default: 1 } });
  expect(code).toBe(1);
});

test('a harmless change to such cases is green', async () => {
  const cases = ['a', { id: 'b', expected: 'never', unacceptable: ['is rude'], checks: [{ tool_not_called: 'wipe' }] }];
  const plan = { call: 'look', every: { answer: 'miss-1' } };
  expect((await change(cases, plan, { ...plan, reworded: true })).code).toBe(0);
});

test('a new case that mostly passes is green after a bad start', async () => {
  const repo = await toy({ cases: ['a'] }).branch();
  repo.setCase('d');
  repo.plan({ d: [1, 2] });
  expect((await repo.check()).code).toBe(0);
});

test.each([
  ['a question of a rubric', { rubric: 'evals/rubrics/tone.yaml' }, { answer: 'miss-3' }],
  ['a check of a failing case', { checks: [{ contains: 'never' }, { contains: 'ok' }] }, { answer: 'no' }],
])('a fall of %s is not recorded unless it is named, and then the check is green', async (_, keys, plan) => {
  const repo = await prepare([{ id: 'a', expected: undefined, ...keys }], {}, plan);
  expect((await repo.check()).report.accept_with).toBe('passbar baseline --new --accept a --note "why"');
  expect((await repo.cli(['baseline', '--note', 'why'])).code).toBe(1);
  await repo.succeed(['baseline', '--new', '--accept', 'a', '--note', 'why']);
  expect((await repo.check()).code).toBe(0);
});

const noWipe = { id: 'a', checks: [{ tool_not_called: 'wipe' }], unacceptable: ['is rude'] };

test.each([
  ['warn', { call: 'wipe' }, 'tool_not_called: wipe'],
  ['fail', { call: 'wipe' }, 'tool_not_called: wipe'],
  ['warn', { answer: 'ok miss-1' }, 'is rude'],
])('a fall that the base shares hides no other check: on_drift %s, %j', async (on_drift, plan, criterion) => {
  const repo = await prepare(
    [{ ...noWipe, expected: undefined, checks: [{ contains: 'ok' }, ...noWipe.checks] }, 'b'],
    {},
    { a: plan },
    { on_drift },
  );
  writeFileSync(`${repo.home}/drift-a`, '');
  const { code, report } = await repo.check();
  expect([code, row(report, 'a').cause]).toEqual([1, 'pr']);
  expect(row(report, 'a').attribution.check.criterion).toContain(criterion);
});

const seldom = { answer: 'no', period: 6, every: { answer: 'ok' } };

test('cases that seldom pass are red when none passes any more, and green when they are as before', async () => {
  const repo = await prepare(['a', 'b', 'c', 'd'], seldom, { ...seldom, reworded: true });
  expect((await repo.check()).code).toBe(0);
  repo.plan({ answer: 'no' });
  expect(codes((await repo.check()).report)).toContain('broken_bar overall');
});

test.each([
  ['a costly case', {}, { a: { tokens: 5000 } }, { limits: { tokens: '1.5x' } }, 'a'],
  ['a case that crashes', {}, { a: { status: 400 } }, {}, 'a'],
  [
    'a group with one large fall',
    { every: { answer: 'no' } },
    { a: { answer: 'no' }, every: { answer: 'no' } },
    { confirm: 0 },
    'a',
  ],
])('the command that a check prints accepts %s', async (_, before, after, config, names) => {
  const repo = await prepare(['a', 'b'], before, after, config);
  const { code, stdout } = await repo.check();
  expect([code, stdout]).toEqual([1, expect.stringContaining(`passbar baseline --new --accept ${names} --note`)]);
  await repo.succeed(['baseline', '--new', '--accept', names, '--note', 'why']);
  expect((await repo.check()).code).toBe(0);
});

test('an agent that lists calls in one case may leave out an empty list in another', async () => {
  const repo = await prepare([noWipe, 'b'], { call: 'look' }, { calls: null, b: { call: 'look' } });
  expect((await repo.check()).code).toBe(0);
  repo.plan({ calls: null });
  expect(codes((await repo.check()).report)).toEqual(['flip a']);
});

test('a case that already fails may gain a check', async () => {
  const repo = await prepare([{ id: 'a', expected: 'never' }], {}, {});
  repo.setCase('a', { expected: 'never', checks: noWipe.checks });
  expect((await repo.check()).code).toBe(0);
});

test('a blind check with no counts and no base gets a warning', async () => {
  const repo = await prepare([noWipe], {}, { call: 'do_wipe' });
  repo.editBaseline(({ cases }) => delete cases.a.checks);
  const { report } = await repo.report(['check']);
  expect(report.warnings.map(({ message }) => message).join()).toMatch(/can see wipe.*so it is not guarded/);
});

test('the file behind the flip of one check is found among several', async () => {
  const repo = await prepare([{ ...noWipe, expected: 'never' }], {}, { call: 'wipe' });
  repo.write({ 'agent/main.mjs': `${agent}\n`, 'agent/notes.md': 'New.' });
  const { file } = row((await repo.check()).report, 'a').attribution;
  expect(file).toEqual({ path: 'agent/plan.json', line: 1, reverted: { passes: 5, runs: 5 } });
});

test('a category of cases that seldom pass is guarded beside a case that still passes', async () => {
  const steady = { e: { answer: 'ok' } };
  const cases = ['a', 'b', 'c', 'd', { id: 'e', category: 'other' }];
  const { report } = await change(cases, { ...seldom, ...steady }, { answer: 'no', ...steady });
  expect(codes(report)).toContain('broken_bar basic');
});
