import { expect, test } from 'vitest';
import { acceptFromReport } from '../../src/baseline/accept.ts';
import { recordedProject } from '../support/replayed.ts';
import { codes, toy, toyAgent, toyCase } from '../support/toy.ts';

const file = 'evals/baseline.json';
const everyFifth = Array.from({ length: 20 }, (_, index) => 5 * index + 3);
const quarantine = { reason: 'Flaky.', until: '2999-01-01' };
const judge = { type: 'module', module: 'judge.mjs' };
const ids = ['a', 'b', 'c', 'd', 'e', 'f'];

function acceptAll(repo, report) {
  const request = { report, names: report.accept.names, note: 'Intended.', by: 'ada', at: '2027-01-01T00:00:00Z' };
  const result = acceptFromReport({ ...request, baseline: { file, text: repo.read(file) } });
  if (!('text' in result)) throw new Error(result.message);
  repo.write({ [file]: result.text });
  return result.accepted;
}

const changes: [names: string, change: (repo: ReturnType<typeof toy>) => unknown, options?: object][] = [
  ['a', (repo) => repo.plan({ a: 'wrong' }), { config: { bars: { default: '90%', overall: '90%' } } }],
  ['a', (repo) => repo.plan({ a: 'crash' })],
  ['a', (repo) => repo.plan({ a: [1, 4] }), { config: { bars: { default: '100%' } } }],
  ['a', (repo) => repo.setCase('a', { expected: 'never' })],
  ['a', (repo) => repo.write({ 'evals/cases/a.json': null })],
  ['a', (repo) => repo.setCase('a', { category: 'other', covers: ['agent/plan.json'] })],
  ['a', (repo) => repo.plan({ a: 'wrong' }) && repo.setCase('a', { quarantine })],
  ['z', (repo) => repo.plan({ z: 'wrong' }) && repo.setCase('z')],
  ['z', (repo) => repo.plan({ z: 'wrong' }) && repo.setCase('z', { quarantine })],
  ['a b c d', (repo) => ids.slice(0, 4).map((id) => repo.setCase(id, { prompt: 'Easier.' })), { cases: ids }],
  ['basic', (repo) => repo.plan(Object.fromEntries(ids.map((id) => [id, everyFifth]))), { cases: ids }],
  ['z', (repo) => repo.write({ 'evals/cases/a.json': toyCase('a', { id: 'z', category: 'other' }) })],
  [
    'a b c',
    (repo) => repo.write({ 'agent/main.mjs': repo.read('agent/main.mjs').replace('1000', '5000') }),
    { config: { limits: { tokens: '1.5x' } } },
  ],
  ['judge', (repo) => repo.write({ 'judge.mjs': "export default () => 'yes';" })],
  ['hold-outs', (repo) => repo.write({ 'evals/holdouts': null })],
  ['runs toy.harness', (repo) => repo.configure({ runs: 2, agents: { toy: { ...toyAgent, harness: ['agent/*'] } } })],
  ['suite', (repo) => repo.write({ 'evals/passbar.yaml': null })],
];

test.each(changes)('accepting %s from the report turns the check green (%#)', async (names, change, options = {}) => {
  const files = {
    'judge.mjs': "export default () => '';",
    'evals/holdouts/h.json': { id: 'h', prompt: 'Secret.', expected: 'ok' },
  };
  const repo = await toy({ files, ...options, config: { judge, ...Reflect.get(options, 'config') } }).branch();
  change(repo);
  const { report } = await repo.check();
  expect(acceptAll(repo, report).join(' ')).toBe(names);
  expect(report.reasons.map(({ message }) => message).join()).not.toMatch(/[0-9a-f]{20}/);

  expect(codes((await repo.check()).report)).toEqual([]);
  // After the merge, a check with no base has only the baseline to go by.
  if (names !== 'suite') expect(codes((await repo.report(['check'])).report)).toEqual([]);
});

const shopCases = (wanted) => [
  { id: 'a', prompt: 'a', checks: [{ contains: wanted }] },
  { id: 'b', prompt: 'b', checks: [{ not_contains: 'never' }] },
];
const withPrompt = (text) => ({ 'app/prompt.mjs': `export const system = () => '${text}';` });

test('an intended change costs at most 30 attempts more than a harmless one, and the last check is free', async () => {
  const repo = await recordedProject({ cases: shopCases('yes'), baselineRuns: 12 });
  repo.write(withPrompt('Be nice, and say yes.'));
  const harmless = await repo.check();
  repo.write(withPrompt('Be kind.'));
  const red = await repo.check();
  repo.write({ 'evals/cases/all.yaml': shopCases('no') });
  const edited = await repo.check();
  acceptAll(repo, edited.report);
  const green = await repo.check();
  expect([harmless.code, red.code, edited.code, green.code, green.paid]).toEqual([0, 1, 1, 0, 0]);
  // An attempt is two requests.
  expect((red.paid + edited.paid - harmless.paid) / 2).toBeLessThanOrEqual(30);
});

test('an accepted drop needs no further attempt', async () => {
  const repo = await recordedProject({ cases: shopCases('yes') });
  repo.write(withPrompt('Be kind.'));
  acceptAll(repo, (await repo.check()).report);
  expect(await repo.check()).toMatchObject({ code: 0, paid: 0 });
});

test('an edit that was accepted before it was measured must still pass', async () => {
  const repo = await recordedProject({ cases: shopCases('yes') });
  repo.write({ ...withPrompt('Be kind.'), 'evals/cases/all.yaml': shopCases('maybe') });
  acceptAll(repo, (await repo.check([], {})).report);
  const { report } = await repo.check();
  expect(codes(report)).toEqual(['weakening a']);
  acceptAll(repo, report);
  expect((await repo.check()).code).toBe(0);
});
