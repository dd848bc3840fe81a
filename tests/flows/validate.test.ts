import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { config, oneCase, suiteProject } from '../suite/suites.ts';
import { cleanEnv } from '../support/project.ts';
import { toy } from '../support/toy.ts';

test('problems in the config, a script, a sample, a hold-out and the baseline come out together', async () => {
  const user = suiteProject(
    { ...oneCase, samples: { good: 'bye', bad: 'HI' } },
    {
      'evals/passbar.yaml': 'agents:\n  a: { type: anthropic, model: m, script: script.yaml }\nrun: 3\n',
      'script.yaml': 'default:\n  - replys: [hi]\n',
      'evals/holdouts/secret-name.yaml': 'id: secret-id\nprompt: secret-prompt\nsecret-key: 1\n',
      'evals/baseline.json': '{"format": 3}',
    },
  );
  const { code, stdout, stderr } = await user.cli(['validate']);
  expect([code, stdout]).toEqual([2, '']);
  for (const part of [
    'evals/passbar.yaml:3: Unknown key `run`',
    'script.yaml:2: Unknown key `replys`',
    'good sample',
    'bad sample',
    'hold-outs have 1 problem',
  ]) {
    expect(stderr).toContain(part);
  }
  expect(stderr).toMatch(/baseline.json.*upgrade passbar/is);
  expect(stderr).not.toContain('secret');
});

test('warnings and advice never fail', async () => {
  const user = suiteProject(
    [
      {
        id: 'lax',
        agent: 'a',
        category: 'tone',
        prompt: 'hi',
        checks: [{ not_contains: 'sorry' }],
        difficulty: 'hard',
      },
      { id: 'judged', agent: 'a', category: 'Tone', prompt: 'hi', rubric: 'rubric.yaml' },
    ],
    {
      'evals/passbar.yaml': {
        agents: { a: { type: 'claude-code' }, idle: { type: 'opencode' } },
        judge: { type: 'opencode', model: 'anthropic/claude-opus-5-6' },
        runs: 1,
        bars: { categories: { tone: 0.7 } },
      },
      'CLAUDE.md': 'Be brief.',
      'rubric.yaml': 'version: 1\nquestions: [Polite?]',
    },
  );
  user.commit();
  const env = { ...cleanEnv(user.home), GIT_COMMITTER_DATE: '2020-01-02T12:00:00Z' };
  execFileSync('git', ['commit', '-q', '--amend', '--no-edit'], { cwd: user.dir, env });
  const { code, stdout } = await user.cli(['validate']);
  expect(code).toBe(0);
  for (const part of [
    'an empty answer passes',
    'The category "Tone" is not "tone"',
    'Agent `idle` has no case',
    'Hard cases with no `origin`: lax',
    'Bars with no `why`: tone',
    '`runs` is 1',
    'Rubrics with no anchors: rubric.yaml',
    'same model family (claude) as a,',
    'no calibration',
    'no hold-outs',
    'no nightly workflow',
    'no new case since 2020-01-02',
    'Record one with `passbar baseline`',
  ]) {
    expect(stdout).toContain(part);
  }
});

test('a suite that gives no cause gets no advice', async () => {
  const user = suiteProject(
    { ...oneCase, category: 'tone', difficulty: 'hard', origin: 'invented' },
    {
      'evals/passbar.yaml': `${config}bars: { categories: { tone: { bar: 70%, why: Taste varies. } } }`,
      'evals/holdouts/a.json': { ...oneCase, id: 'held' },
      '.github/workflows/night.yml':
        'on:\n  schedule:\n    - cron: "1 2 * * *"\njobs: { a: { steps: [uses: OWNER/passbar@v0] } }',
    },
  );
  user.commit();
  const { stdout } = await user.cli(['validate']);
  expect(stdout).toContain('is valid: 1 case, 1 agent, 1 hold-out.');
  expect(stdout).not.toMatch(/Advice|Warnings/);
});

test("the forecast comes from the baseline's counts and cost", async () => {
  const cases = ['steady', 'shaky'].map((id) => ({ id, prompt: id, expected: id }));
  const user = suiteProject(cases, { 'evals/passbar.yaml': `${config}confirm: 0\nbudget: { usd: 1 }` });
  expect((await user.cli(['baseline', '--runs', '2'])).code).toBe(0);
  const baseline = user.json('evals/baseline.json');
  Object.assign(baseline.cases.steady, { passes: 12, runs: 12 });
  Object.assign(baseline.cases.shaky, { passes: 7, runs: 12 });
  baseline.per_attempt = { tokens: 1000, usd: 0.25, duration_ms: 2000 };
  user.write({ 'evals/baseline.json': baseline, 'evals/cases/new.json': oneCase });

  const { code, stdout } = await user.cli(['validate']);
  expect(code).toBe(0);
  expect(stdout).toMatch(/False blocks +\d\d(\.\d)?% of harmless changes/);
  expect(stdout).toMatch(/Too flaky to guard +1 case: shaky/);
  expect(stdout).toMatch(/about 8 attempts, [78],\d{3} tokens, \$[12]\.\d\d, 2.0s. That is over the `budget`/);
  expect(stdout).toContain('case a is new. Run `passbar baseline --new`');

  baseline.per_attempt.usd = null;
  expect((await user.write({ 'evals/baseline.json': baseline }).cli(['validate'])).stdout).toContain('price unknown');
});

test('a workflow that still has the placeholder OWNER is named, also from a project below the top', async () => {
  const step = (owner) => `steps:\n  # uses: OWNER/passbar@v0\n  - uses: ${owner}/passbar@v0\n`;
  const repo = toy({ files: { '.github/workflows/a.yml': step('OWNER'), '.github/workflows/b.yml': step('acme') } });
  repo.write({ 'app/README.md': '' }).commit();
  repo.git('mv', 'evals', 'agent', 'app');
  const { code, stdout, stderr } = await repo.cli(['validate', '-C', 'app']);
  expect([code, (stdout + stderr).match(/\S+\.yml:\d+/g)]).toEqual([0, ['../.github/workflows/a.yml:3']]);
});
