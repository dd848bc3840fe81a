import { expect, test } from 'vitest';
import { acceptFromReport } from '../../../src/baseline/accept.ts';
import { codes, toy } from '../../support/toy.ts';

const file = 'evals/baseline.json';

function accept(repo, report, names, note = 'Intended.') {
  const request = { report, names, note, by: 'ada', at: '2027-01-01T00:00:00Z' };
  const result = acceptFromReport({ ...request, baseline: { file, text: repo.read(file) } });
  if ('text' in result) repo.write({ [file]: result.text });
  return result;
}

test('an intended change is green after the edit and one comment, for 9 more attempts than a harmless one', async () => {
  const repo = await toy().branch();
  repo.plan({ a: 'wrong' });
  const outdated = [{ id: 'a', criterion: 'expected: ok', reason: 'the answer is "no"' }];
  expect((await repo.check()).report.accept).toMatchObject({ names: ['a'], outdated });

  repo.setCase('a', { expected: 'no' });
  repo.calls();
  const { report } = await repo.check();
  expect(report.reasons[0].problem).toBe('a needs approval: `expected` went from "ok" to "no".');
  expect([report.accept.names, report.accept.outdated, repo.calls().length]).toEqual([['a'], [], 9 + 9]);
  expect(accept(repo, report, ['a'])).toMatchObject({ remaining: [], after: { cases: { a: { passes: 12 } } } });
  expect([repo.calls(), (await repo.check()).code]).toEqual([[], 0]);
});

test('only what is named is recorded, and the rest still blocks', async () => {
  const repo = await toy({ config: { baseline_runs: 4, bars: { default: '90%' } } }).branch();
  repo.plan({ a: 'wrong', b: 'wrong' });
  repo.configure({ bars: { default: '80%' } });
  const { report } = await repo.check();
  expect(report.accept.names).toEqual(['a', 'b', 'bars.default']);
  expect(accept(repo, report, ['a, c'])).toMatchObject({ refused: 'unknown_name' });
  expect(accept(repo, report, ['all'])).toMatchObject({ refused: 'unknown_name' });
  expect(accept(repo, report, ['a'], ' ')).toMatchObject({ refused: 'no_note' });
  expect((await repo.cli(['baseline', '--new', '--accept', 'a', '--note', 'Intended.'])).code).toBe(1);

  accept(repo, report, ['a']);
  expect(repo.baseline()).toMatchObject({ cases: { b: { passes: 4 } }, policy: { bars: { default: 0.9 } } });
  const second = (await repo.check()).report;
  expect([second.accept.names, codes(second)]).toEqual([['b', 'bars.default'], expect.arrayContaining(['flip b'])]);
  accept(repo, second, ['b bars.default']);
  expect((await repo.check()).code).toBe(0);
});

test('a report cannot hide a weakening under another name', async () => {
  const repo = await toy({ cases: ['a'], config: { baseline_runs: 1 } }).branch();
  const weakenings = [{ kind: 'looser_policy', subject: 'approvers', before: 'ada', after: 'none' }];
  const report = { accept: { offers: [{ name: 'a', weakenings, cases: {} }] } };
  expect(() => accept(repo, report, ['a'])).toThrow('"approvers" under the name "a"');
});
