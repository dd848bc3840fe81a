// The gate guards each check of each case, at any pass rate.

import { expect, test } from 'vitest';
import { inlineAgent } from '../../support/inline-agent.ts';
import { codes, row, toy, toyAgent } from '../../support/toy.ts';

/** Does what `agent/plan.json` says. `every` gives what it does in every second attempt. */
const agent = inlineAgent(`
import { readFileSync } from 'node:fs';
export default async ({ attempt }) => {
  const plan = JSON.parse(readFileSync(new URL('./plan.json', import.meta.url), 'utf8'));
  const { answer = 'ok', call, status } = { ...plan, ...(attempt % 2 === 0 && plan.every) };
  if (status) throw Object.assign(new Error('a bug'), { statusCode: status });
  return { answer, tool_calls: call ? [{ name: call, arguments: {} }] : [] };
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
  const { code, report } = await change(['a'], {}, { every: { status: 500 } });
  expect([code, codes(report), row(report, 'a').cause]).toEqual([1, ['flip a'], 'pr']);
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
