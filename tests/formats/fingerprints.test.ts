import { expect, test } from 'vitest';
import { readBaseline } from '../../src/baseline/format.ts';
import { findChangedSettings } from '../../src/baseline/policy.ts';
import { getSuiteFacts } from '../../src/flows/baseline/recorded.ts';
import { loadSuite } from '../../src/suite/load.ts';
import { copySample } from './sample.ts';

// If one of these fails, your change makes users' baselines stale. Fix the code, and never the sample.

test('a suite with every check, agent type and case key still has the fingerprints and policy that were recorded', async () => {
  const repo = copySample('every-feature-1');
  const recorded = repo.json('evals/baseline.json');
  const { cases, holdouts, policy } = await getSuiteFacts(await loadSuite(repo.dir, 'evals'));

  const withoutCounts = ([id, { passes, runs, errors, ...facts }]) => [id, facts];
  expect(cases).toEqual(new Map(Object.entries(recorded.cases).map(withoutCounts)));
  expect(holdouts).toEqual(Object.keys(recorded.holdouts));
  expect(findChangedSettings((await readBaseline(repo.dir, 'evals')).policy, policy)).toEqual([]);
  expect(policy.judge).toEqual(recorded.policy.judge);
});

test.each(['suite-1', 'drift-1', 'gate-1', 'every-feature-1', 'updates-1'])(
  'the baseline of %s is not stale',
  async (name) => {
    const repo = copySample(name);
    repo.commit();
    const { code, report } = await repo.report(['check', '--base', 'main']);
    expect([code, report.reasons]).toEqual([0, []]);
  },
);
