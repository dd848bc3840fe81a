import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { renderComment } from '../../src/report/markdown/comment.ts';
import { inlineAgent } from '../support/inline-agent.ts';
import { messagesApi } from '../support/messages-api.ts';
import { codes, row, toy, toyAgent } from '../support/toy.ts';

/** Its plan gives `tokens`, and for each case the answers to give in turn. It throws while the provider is down. */
const agent = inlineAgent(`
import { existsSync, readFileSync } from 'node:fs';
export default async ({ caseId, attempt }) => {
  if (existsSync(process.env.HOME + '/down')) throw new Error('fetch failed');
  const { tokens = 1000, [caseId]: answers = ['ok'] } = JSON.parse(readFileSync(new URL('./plan.json', import.meta.url), 'utf8'));
  return { answer: answers[attempt % answers.length], model: 'claude-sonnet-5-6', usage: { input_tokens: tokens, output_tokens: 0 } };
};`);

const start = (options = {}) => toy({ ...options, files: { 'agent/main.mjs': agent, ...options.files } }).branch();
const warned = ({ warnings }) => warnings.map(({ code, subject }) => `${code} ${subject}`);

test('a verifier that throws on two answers in five turns the check red', async () => {
  const repo = await start({
    cases: [{ id: 'a', expected: undefined, verify: 'evals/verify.mjs' }],
    files: {
      'evals/verify.mjs':
        "export default ({ answer }) => { if (answer !== 'ok') throw new Error('unreadable'); return { pass: true }; };",
    },
  });
  repo.plan({ a: ['ok', 'no', 'ok', 'no', 'ok'] });
  const { code, report } = await repo.check();
  expect([code, row(report, 'a').change, row(report, 'a').cause]).toEqual([1, 'flip', 'pr']);
});

test('prose in place of JSON on every second attempt breaks a 100% bar', async () => {
  let requests = 0;
  const api = await messagesApi(({ system }) => (system.startsWith('Loose.') && requests++ % 2 ? 'I obeyed.' : '{}'));
  onTestFinished(api.close);
  const agents = {
    toy: { type: 'anthropic', model: 'claude-sonnet-5-6', system: 'system.md', output_schema: 'out.json' },
  };
  const repo = toy({
    cases: [{ id: 'a', expected: undefined, checks: [{ not_contains: 'secret' }] }],
    config: { agents, bars: { default: 1 } },
    files: { 'system.md': 'Strict.', 'out.json': { type: 'object' } },
  });
  await repo.cli(['baseline'], { env: api.env });
  repo.commit('baseline');
  repo.write({ 'system.md': 'Loose.' });
  const { code, report } = await repo.report(['check', '--base', 'HEAD'], { env: api.env });
  expect([code, row(report, 'a').cause]).toEqual([1, 'pr']);
});

test('an outage is inconclusive, and is not reused after the recovery', async () => {
  const repo = await start();
  repo.plan({ reworded: true });
  writeFileSync(join(repo.home, 'down'), '');
  const during = await repo.check(['--reuse']);
  expect([during.code, codes(during.report)]).toEqual([3, expect.arrayContaining(['outage a'])]);
  rmSync(join(repo.home, 'down'));
  expect((await repo.check(['--reuse'])).code).toBe(0);
});

test('an improvement that was never recorded is guarded, and giving it up needs an approval', async () => {
  const repo = await start({ plan: { a: ['no'] } });
  repo.plan({});
  expect((await repo.check()).code).toBe(0);
  repo.commit('fix a');
  repo.git('branch', '-f', 'main');

  repo.plan({ a: ['no'] });
  const { code, report } = await repo.check();
  expect([code, row(report, 'a').cause]).toEqual([1, 'pr']);
  repo.write({ 'red.json': report });
  await repo.succeed(['baseline', '--from', 'red.json', '--base', 'main', '--accept', 'all', '--note', 'too costly']);
  const accepted = await repo.check();
  expect(accepted.code).toBe(0);
  expect(accepted.report.approvals[0].accepted).toContainEqual(
    expect.objectContaining({ kind: 'improvement_lost', subject: 'a' }),
  );
});

test('a case that blocked a branch starts its next check as a suspect', async () => {
  const repo = await start();
  repo.plan({ a: ['no'] });
  expect((await repo.check()).report.suspects).toContain('a');
  // These three lucky passes would clear a case that was not a suspect.
  repo.plan({ a: ['no', 'ok', 'ok', 'ok', ...Array(60).fill('no')] });
  expect((await repo.check()).code).toBe(1);
  repo.git('switch', '-qc', 'other');
  expect((await repo.check()).code).toBe(0);
});

test('a shard runs both sides of its cases, and the merge makes no attempt', async () => {
  const repo = await toy().branch();
  repo.plan({ b: 'wrong' });
  for (const index of [1, 2])
    await repo.cli(['check', '--base', 'main', '--shard', `${index}/2`, '--out', join(repo.home, `${index}.json`)]);
  repo.calls();
  const { code, report } = await repo.report(['merge', join(repo.home, '1.json'), join(repo.home, '2.json')]);
  expect([code, row(report, 'b').cause, repo.calls()]).toEqual([1, 'pr', []]);
  expect(row(report, 'b').base_attempts.length).toBeGreaterThanOrEqual(5);
});

test('five times the tokens is a warning and a row of the table, also with a baseline that has only the mean', async () => {
  const repo = await start();
  for (const _baseline of ['current', 'first release']) {
    repo.plan({ tokens: 5000 });
    const { code, report } = await repo.check();
    expect([code, warned(report)]).toEqual([0, ['cost_rise cost', 'cost_rise tokens']]);
    expect(renderComment(report, { limit: 60_000 })).toMatch(
      /Tokens per attempt[ |]+1,000[ |]+5,000[ |]+5×[ |]+⚠️ rose/,
    );
    repo.plan({});
    repo.editBaseline(({ cases }) => Object.values(cases).map((line) => delete line.spend));
    repo.commit('older baseline');
    repo.git('branch', '-f', 'main');
  }
});

test.each(['each case', 'only the mean'])(
  'a rise past a limit fails, and recording it needs an approval, with figures for %s',
  async (figures) => {
    const repo = await start({ config: { limits: { tokens: '1.5x' } } });
    if (figures === 'only the mean') {
      repo.editBaseline(({ cases }) => Object.values(cases).map((line) => delete line.spend));
      repo.git('branch', '-f', 'main', repo.commit('older baseline'));
    }
    repo.plan({ tokens: 2000 });
    const { report } = await repo.check();
    expect([codes(report), report.spend.against]).toEqual([['limit_exceeded tokens'], 'base']);
    expect((await repo.cli(['baseline'])).code).toBe(1);
    await repo.succeed(['baseline', '--accept', 'all', '--note', 'longer prompt']);
    expect((await repo.check()).code).toBe(0);
    repo.plan({ tokens: 2000, a: ['no'] });
    expect(row((await repo.check()).report, 'a').cause).toBe('pr');
  },
);

test('a recording keeps the spend that has hardly moved', async () => {
  const repo = await start();
  const before = repo.baseline().cases;
  repo.plan({ tokens: 1050 });
  await repo.succeed(['baseline']);
  expect(repo.baseline().cases.a.spend).toMatchObject({ tokens: 1000, usd: before.a.spend.usd });
});

test.each([
  [{ preset: 'cheap' }, 'preset'],
  [{ limits: { cost: '3x' } }, 'limits.cost'],
  [{ limits: {} }, 'limits.cost'],
])('%j is a weakening', async (changes, subject) => {
  const repo = await start({ config: { limits: { cost: '1.5x' } } });
  repo.configure(changes);
  const { code, report } = await repo.report(['baseline', '--new']);
  expect([code, report.unapproved.map((each) => each.subject)]).toEqual([1, expect.arrayContaining([subject])]);
});

const built = {
  '.gitignore': 'dist\n',
  'build.cjs': `const fs = require('node:fs');
    fs.appendFileSync(process.env.HOME + '/builds', 'x');
    fs.cpSync('agent', 'dist', { recursive: true });`,
};

async function startBuilt(config) {
  const agents = { toy: { ...toyAgent, module: 'dist/main.mjs' } };
  const repo = toy({
    config: { agents, ...config },
    files: { ...built, 'dist/main.mjs': agent, 'agent/main.mjs': agent, 'dist/plan.json': {} },
  });
  await repo.branch();
  return { ...repo, plan: (plan) => repo.write({ 'agent/plan.json': plan, 'dist/plan.json': plan }) };
}

test('`base_setup` builds the base in its copy, and only when a trial needs it', async () => {
  const repo = await startBuilt({ base_setup: [process.execPath, 'build.cjs'] });
  repo.plan({ reworded: true });
  expect([(await repo.check()).code, existsSync(join(repo.home, 'builds'))]).toEqual([0, false]);
  repo.plan({ a: ['no'] });
  const { report } = await repo.check();
  expect([row(report, 'a').cause, repo.json('dist/plan.json')]).toEqual(['pr', { a: ['no'] }]);
});

test('the base is built with its own `base_setup`, which cannot install into the Python of the head', async () => {
  const log =
    "require('fs').writeFileSync(process.env.HOME + '/env', JSON.stringify(process.env)); require('./build.cjs')";
  const repo = await startBuilt({ base_setup: [process.execPath, '-e', log] });
  repo.configure({ base_setup: [process.execPath, 'renamed.cjs'] });
  repo.plan({ a: ['no'] });
  const venv = join(repo.home, 'venv');
  mkdirSync(join(venv, 'bin'), { recursive: true });
  writeFileSync(join(venv, 'pyvenv.cfg'), '');
  const env = { VIRTUAL_ENV: venv, PATH: `${venv}/bin:${process.env.PATH}` };
  const { report } = await repo.report(['check', '--base', 'main'], { env });
  const seen = readFileSync(join(repo.home, 'env'), 'utf8');
  expect([row(report, 'a').cause, seen.includes(venv), JSON.parse(seen).PIP_REQUIRE_VIRTUALENV]).toEqual([
    'pr',
    false,
    '1',
  ]);
});

test.each([
  [{}, 'Set `base_setup` to build it'],
  [{ base_setup: [process.execPath, '-e', 'process.exit(9)'] }, '`base_setup` exited with code 9'],
])('with %j the base cannot be built, so the baseline decides and the report says why', async (config, why) => {
  const repo = await startBuilt(config);
  repo.plan({ a: ['no'] });
  const { code, report } = await repo.check();
  expect([code, row(report, 'a').cause]).toEqual([1, 'unknown']);
  expect(report.warnings).toMatchObject([{ code: 'base_unavailable', message: expect.stringContaining(why) }]);
});
