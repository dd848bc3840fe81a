import { expect, test } from 'vitest';
import { parseBaseline } from '../../src/baseline/format.ts';
import { formatBaseline } from '../../src/baseline/layout.ts';
import { copySample } from './sample.ts';

/** A baseline of format 1 with one update, which has a full recording, a new rule, a case with an error and an approval. */
const sample = () => copySample('updates-1');
const file = 'evals/baseline.json';
const parse = (text) => parseBaseline(text, file);
const rewrite = (text) => JSON.parse(formatBaseline(parse(text)));

test('format 1 opens with its updates and approvals, and only with the rules that were set', () => {
  const baseline = rewrite(sample().read(file));
  expect(baseline).toMatchObject({ format: 2, overall: '3/3' });
  expect(baseline.cases.dropped.approvals).toMatchObject([{ note: 'One attempt fails.' }]);
  expect(baseline.cases.erring).toMatchObject({ passes: 3, runs: 4, errors: 1 });
  expect(baseline.policy).toEqual({
    runs: 3,
    baseline_runs: 4,
    limits: { tokens: 2 },
    agents: { bot: { type: 'module' } },
    judge: null,
  });
});

test('an update of format 1 that is merged into format 2 keeps its meaning', () => {
  const { format, ...stored } = sample().json(file);
  const key = Object.keys(stored).find((each) => each.startsWith('update-'));
  const { [key]: update, ...rest } = stored;
  const merged = { ...rewrite(JSON.stringify({ format, ...rest })), [key]: update };
  const { cases, policy } = rewrite(JSON.stringify(merged));
  expect([cases.erring.runs, policy.limits]).toEqual([4, { tokens: 2 }]);
  expect(policy).not.toHaveProperty('is_default');
});

test('a damaged update gives its line', () => {
  const text = sample().read(file).replace('"tokens": 2\n', '"tokens": "many"\n');
  const line = text.slice(0, text.indexOf('"many"')).split('\n').length;
  expect(() => parse(text)).toThrow(expect.objectContaining({ problems: [expect.objectContaining({ line })] }));
});

test('a history with rates by category goes on', async () => {
  const repo = sample();
  const [{ id, categories }] = repo.json('history.json').nights;
  expect((await repo.cli(['drift', '--history', 'history.json'])).code).toBe(0);
  expect(repo.json('history.json').nights).toContainEqual(expect.objectContaining({ id, categories }));
});
