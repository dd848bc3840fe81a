import { execFileSync } from 'node:child_process';
import { existsSync, symlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codes, ids, row, toy, toyAgent } from '../../support/toy.ts';

test('a run reports every case, and fails only for one that is not passing', async () => {
  const repo = toy({ plan: { b: [2], c: [1, 3] } });
  const { code, report } = await repo.report(['run', '--label', 'v1']);
  expect(code).toBe(1);
  expect(report).toMatchObject({ format: 1, version: 'v1', scripted: false, verdict: 'fail', passed: 2, total: 3 });
  expect(report.rows.map(({ status, pass, passes, runs }) => [status, pass, passes, runs])).toEqual([
    ['pass', true, 3, 3],
    ['flaky', true, 2, 3],
    ['fail', false, 1, 3],
  ]);
  expect(report.pass_k[1]).toBeCloseTo(2 / 3);
  expect(report.pass_k[2]).toBeCloseTo(4 / 9);
  expect(row(report, 'b').attempts[1]).toMatchObject({ outcome: 'fail', answer: 'no', tokens: 1100, usd: 0.003 });
  expect(report.cost.agent.tokens).toBe(9900);
  expect(repo.read(report.journal).trim().split('\n')).toHaveLength(9);

  expect((await repo.cli(['run', '--case', 'a', '--case', 'b'])).code).toBe(0);
  repo.commit();
  expect(repo.git('ls-files', '.passbar')).toBe('');
});

test('filters narrow a run, and one that matches nothing is an error', async () => {
  const repo = toy({ cases: ['a', { id: 'b', tags: ['slow'], smoke: true }, { id: 'c', category: 'tone' }] });
  for (const [flags, expected] of [
    [['--tag', 'slow'], ['b']],
    [['--smoke'], ['b']],
    [
      ['--category', 'basic', '--agent', 'toy'],
      ['a', 'b'],
    ],
  ]) {
    expect(ids((await repo.report(['run', ...flags])).report)).toEqual(expected);
  }
  repo.calls();
  const slip = await repo.cli(['run', '--category', 'basic', '--category', 'tones']);
  expect(slip.code).toBe(2);
  expect(slip.stderr).toMatch(/--category tones matches no case.*\n.*`tone`/);
  expect((await repo.cli(['run', '--smoke', '--category', 'tone'])).code).toBe(2);
  expect((await repo.cli(['run', '--runs', '0'])).code).toBe(2);
  expect((await repo.cli(['run', '--no-such-flag'])).code).toBe(2);
  expect(repo.calls()).toEqual([]);
});

test('errors of the agent are not replaced, and a case with nothing else is an error, never a fail', async () => {
  const { code, report } = await toy({ plan: { b: 'crash' } }).report(['run']);
  expect(code).toBe(3);
  expect(row(report, 'b')).toMatchObject({ status: 'error', pass: null, score: null, runs: 3, errors: 3 });
  expect(row(report, 'b').attempts.map(({ number }) => number)).toEqual([1, 2, 3]);
  expect(codes(report)).toEqual(['case_error b']);
});

test('a file that cannot be written changes no exit code', async () => {
  const repo = toy({ plan: { a: 'wrong' } });
  const blocked = ['--out', 'agent/main.mjs/report.json', '--junit', 'junit.xml'];
  const failing = await repo.cli(['run', ...blocked]);
  expect(failing.code).toBe(1);
  expect(failing.stderr).toContain('Could not write');
  expect(repo.read('junit.xml')).toContain('<failure');
  expect((await repo.cli(['run', '--case', 'b', ...blocked])).code).toBe(0);
});

test('-C and --evals find a suite from anywhere', async () => {
  const repo = toy();
  repo.commit();
  repo.git('mv', 'evals', 'my suite');
  const { code } = await toy({ cases: [] }).cli(['-C', repo.dir, 'run', '--evals', './my suite/', '--out', 'r.json']);
  expect(code).toBe(0);
  expect(repo.json('r.json').total).toBe(3);
});

test('a spent budget gives a partial report; smoke cases and 100% categories went first', async () => {
  const repo = toy({
    cases: ['a', 'b', { id: 'y', smoke: true }, { id: 'z', category: 'vital' }],
    config: {
      concurrency: 1,
      runs: 1,
      bars: { categories: { vital: '100%' } },
      budget: { usd: 9, run: { usd: 0.005 } },
    },
  });
  const { code, report } = await repo.report(['run']);
  expect(code).toBe(3);
  expect(repo.calls()).toEqual(['y 1', 'z 1']);
  expect(report.reasons[0].code).toBe('budget');
  expect(row(report, 'a')).toMatchObject({ status: 'not_run', pass: null });
});

test('an unknown price is not zero, and cannot slip past a budget', async () => {
  const files = {
    'agent/odd.mjs': "export default () => ({ answer: 'ok', model: 'odd-1', usage: { input_tokens: 1e6 } });",
  };
  const repo = toy({ files, config: { concurrency: 1, agents: { toy: { ...toyAgent, module: 'agent/odd.mjs' } } } });
  expect((await repo.report(['run'])).report.cost.agent.usd).toBeNull();
  repo.configure({ budget: { usd: 100 } });
  const capped = await repo.report(['run']);
  expect(capped.code).toBe(3);
  expect(capped.report.reasons[0].message).toContain('odd-1');
  repo.configure({ budget: { usd: 100 }, prices: { 'odd-1': { input: 2, output: 3 } } });
  expect((await repo.report(['run'])).report).toMatchObject({ verdict: 'pass', cost: { agent: { usd: 18 } } });
});

test('a key in an answer or an error is redacted from all that is written', async () => {
  const key = 'dummy-0123456789-abcdefghij';
  const leak = `export default ({ caseId }) => {
    console.log(process.env.SERVICE_TOKEN);
    if (caseId === 'a') throw new Error('bad ' + process.env.SERVICE_TOKEN);
    return 'x'.repeat(caseId === 'b' ? 7980 : 0) + process.env.SERVICE_TOKEN + ' sk-ant-api03-AAAABBBBCCCC';
  };`;
  const repo = toy({ files: { 'agent/main.mjs': leak } });
  const { stdout, stderr } = await repo.cli(['run', '--out', 'r.json', '--junit', 'j.xml'], {
    env: { SERVICE_TOKEN: key },
  });
  const written = [stdout, stderr, repo.read('r.json'), repo.read('j.xml'), repo.read(repo.json('r.json').journal)];
  for (const text of written) {
    expect(text).toContain('[redacted]');
    expect(text).not.toMatch(/dummy-0123456789|AAAABBBB/);
  }
  expect(existsSync(join(repo.dir, '.passbar/reports'))).toBe(true);
});

test('a scripted run never falls back to a live model', async () => {
  const repo = toy({ config: { agents: { toy: { type: 'anthropic', model: 'claude-sonnet-5-6' } } } });
  const { code, stderr } = await repo.cli(['run', '--scripted']);
  expect(code).toBe(2);
  expect(stderr).toContain('has no `script`');
});

test('--out writes through a symlink, and to a pipe without replacing it', async () => {
  const repo = toy({ files: { 'real.json': 'old' } });
  symlinkSync('real.json', repo.path('link.json'));
  await repo.succeed(['run', '--out', 'link.json']);
  expect(repo.json('real.json').total).toBe(3);

  execFileSync('mkfifo', [repo.path('pipe')]);
  const [piped] = await Promise.all([readFile(repo.path('pipe'), 'utf8'), repo.succeed(['run', '--out', 'pipe'])]);
  expect(JSON.parse(piped).total).toBe(3);
});
