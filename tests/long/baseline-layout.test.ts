import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseBaseline } from '../../src/baseline/format.ts';
import { formatBaseline, placeCases } from '../../src/baseline/layout.ts';
import { copySample } from '../formats/sample.ts';
import { scaleRuns } from '../support/property.ts';

const file = 'evals/baseline.json';

/** Lines that differ as little as they can, since git aligns equal lines. */
const line = (passes) => ({
  passes,
  runs: 12,
  errors: 0,
  category: 'basic',
  fingerprint: 'f',
  checks: { c: { passes, runs: 12 } },
});

/** One branch's recording: it lowers some cases with an approval, improves others, and adds some. */
function record(before, { branch, lowered, improved, added }) {
  const lines = new Map(Object.entries(before.cases));
  for (const id of lowered) lines.set(id, line(0));
  for (const id of [...improved, ...added]) lines.set(id, line(12));
  const accepted = lowered.map((subject) => ({ kind: 'lower_rate', subject, before: '6/12', after: '0/12' }));
  const approval = { by: 'maintainer', at: `2030-01-0${branch + 1}T00:00:00Z`, note: 'Intended.', accepted };
  const approvals = accepted.length > 0 ? [...before.approvals, approval] : before.approvals;
  return { ...before, cases: placeCases(before, [...lines]), approvals };
}

const branches = [0, 1, 2, 3];
const fate = fc.record({
  branch: fc.constantFrom(...branches),
  change: fc.constantFrom('lowered', 'improved', 'added', 'none'),
  wasAddedLater: fc.boolean(),
});

test('branches that record different cases merge in plain git, in any order', () => {
  const repo = copySample('updates-1');
  const sample = { ...parseBaseline(repo.read(file), file), approvals: [] };
  repo.commit();
  const commit = (baseline) => {
    repo.write({ [file]: formatBaseline(baseline) });
    repo.git('commit', '-qam', 'Record', '--allow-empty');
    return repo.git('rev-parse', 'HEAD').trim();
  };
  const order = fc.shuffledSubarray(branches, { minLength: 2 });

  const merges = fc.property(fc.array(fate, { minLength: 4, maxLength: 20, size: 'max' }), order, (fates, merged) => {
    // The ids are neighbours when they are sorted.
    const cases = fates.map((each, index) => ({ ...each, id: `case-${10 + index}` }));
    const old = cases.filter(({ change }) => change !== 'added');
    const list = (some) => some.map(({ id }) => [id, line(6)]);
    const atFirst = {
      ...sample,
      cases: placeCases(undefined, list([{ id: 'a' }, ...old.filter((each) => !each.wasAddedLater)])),
    };
    const start = { ...sample, cases: placeCases(atFirst, list([{ id: 'a' }, ...old])) };
    const recordings = merged.map((branch) => {
      const pick = (change) =>
        cases.filter((each) => each.branch === branch && each.change === change).map(({ id }) => id);
      return { branch, lowered: pick('lowered'), improved: pick('improved'), added: pick('added') };
    });

    const ancestor = commit(start);
    const heads = recordings.map((recording) => {
      repo.git('checkout', '-q', '--detach', ancestor);
      return commit(record(start, recording));
    });
    for (const head of heads.slice(0, -1)) repo.git('merge', '-q', '--no-edit', head);
    // The merge gives the very text that recording one after the other gives.
    const inTurn = recordings.toSorted((a, b) => a.branch - b.branch).reduce(record, start);
    expect(repo.read(file)).toBe(formatBaseline(inTurn));
    expect(parseBaseline(repo.read(file), file)).toEqual(inTurn);
    expect(Object.keys(JSON.parse(repo.read(file)).cases)).toHaveLength(Object.keys(inTurn.cases).length);
  });
  fc.assert(merges, { seed: 20, numRuns: scaleRuns(200) });
});

test('a file stays valid when its first cases are removed, and when it has none', () => {
  const sample = { ...parseBaseline(copySample('updates-1').read(file), file), approvals: [] };
  const later = { ...sample, cases: placeCases(sample, [...Object.entries(sample.cases), ['x', line(1)]]) };
  for (const cases of [{ x: later.cases.x }, placeCases(later, [['x', line(1)]]), {}]) {
    expect(parseBaseline(formatBaseline({ ...sample, cases }), file).cases).toEqual(cases);
  }
});
