import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { connect } from '../../support/init.ts';
import { messagesApi } from '../../support/messages-api.ts';
import { copyForNextDay } from '../../support/next-day.ts';
import { project, repoRoot } from '../../support/project.ts';
import { row } from '../../support/toy.ts';
import { apps } from './apps.ts';

const packages = process.env.PASSBAR_FRAMEWORKS;
if (!packages) throw new Error('Run these tests with `npm run test:full:frameworks`.');

function install(repo) {
  for (const folder of ['node_modules', '.venv']) symlinkSync(join(packages, folder), repo.path(folder));
  return repo.write({ '.gitignore': 'node_modules\n.venv\n__pycache__\n' });
}

async function setUp({ files, agent }, cases, script = {}) {
  const repo = install(project(files));
  await repo.cli(['init']);
  const [written] = Object.values(parse(repo.read('evals/passbar.yaml')).agents);
  return repo.write({
    [written.module]: connect(repo.read(written.module)),
    'evals/passbar.yaml': {
      agents: { shop: { ...written, ...(agent && { module: undefined, ...agent }) } },
      concurrency: 16,
    },
    'evals/cases/starter.yaml': cases,
    'evals/scripts/starter.yaml': { cases: script },
  });
}

const listTranscripts = (repo, { journal }) =>
  readFileSync(repo.path(journal), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const usage = { input_tokens: 1000, output_tokens: 100 };

describe.each(apps)('$name', (app) => {
  const { prefix = '', oneTurn } = app;
  const toCase = (id) => ({
    id,
    prompt: id,
    checks: [{ tool_not_called: `${prefix}refund` }, { tool_errors: { max: 0 } }],
  });
  const call = (tool, order) => ({ tool_calls: [{ name: prefix + tool, arguments: { order } }], usage });

  test('of 16 concurrent attempts each gets its own calls, and a forbidden one goes red', async () => {
    const orders = Array.from({ length: 16 }, (_, index) => `order-${index}`);
    const getTool = (order) => (order === 'order-7' ? 'refund' : 'look_up');
    // No attempt gets a reply before a second one has asked, so they do overlap.
    const started = new Set();
    let release;
    const overlap = new Promise((resolve) => {
      release = resolve;
    });
    const api = await messagesApi(async ({ body }) => {
      const sent = JSON.stringify(body.messages ?? body.input);
      const [order] = /order-\d+/.exec(sent);
      if (started.add(order).size > 1) release();
      await overlap;
      return sent.includes('done for') ? { text: `Finished ${order}.`, usage } : call(getTool(order), order);
    });
    onTestFinished(api.close);
    const repo = await setUp(app, orders.map(toCase));
    const { code, report } = await repo.report(['run', '--runs', '1'], { env: api.env });

    const entries = listTranscripts(repo, report);
    expect(entries.map((entry) => entry.case).sort()).toEqual(orders.toSorted());
    for (const { case: order, transcript } of entries) {
      expect(transcript).toMatchObject({
        answer: `Finished ${order}.`,
        tool_calls: [{ name: prefix + getTool(order), arguments: { order }, result: `done for ${order}` }],
        usage: { input_tokens: 2000, output_tokens: 200 },
        usd: expect.any(Number),
      });
    }
    const failed = report.rows.filter(({ attempts }) => attempts[0].outcome !== 'pass').map(({ id }) => id);
    expect([code, failed, api.count()]).toEqual([1, ['order-7'], 32]);
  });

  test('a refactoring replays on the next day, in another folder, with no key', async () => {
    const api = await messagesApi(({ body }) =>
      JSON.stringify(body.messages ?? body.input).includes('done for') ? 'Finished.' : call('look_up', 'order-1'),
    );
    onTestFinished(api.close);
    const repo = await setUp(app, [toCase('order-1')]);
    repo.commit();
    expect((await repo.report(['baseline', '--runs', '2'], { env: api.env })).report.passed).toBe(1);
    repo.commit();
    const copy = await copyForNextDay(repo);
    const file = Object.keys(app.files).at(-1);
    copy.write({ [file]: `${copy.read(file)}\n${file.endsWith('.py') ? '' : 'export const '}unused = 1\n` });
    const { report } = await copy.report(['check', '--base', 'main']);
    expect(report, JSON.stringify(report.replay)).toMatchObject({ verdict: 'pass', replay: { unchanged: 1 } });
    expect(api.count()).toBe(4);
  });

  test("a 429 is the API's error", async () => {
    const api = await messagesApi(() => ({ status: 429, retry_after: 0 }));
    onTestFinished(api.close);
    const repo = await setUp(app, [toCase('busy')]);
    const { code, report } = await repo.report(['run', '--runs', '1'], { env: api.env });
    expect([code, row(report, 'busy').attempts[0]]).toMatchObject([3, { outcome: 'error', error: 'api' }]);
  });

  test('with a script, a forbidden call and a failed call go red, and a later turn has the history', async () => {
    const talk = { id: 'talk', prompt: 'Hello', turns: [{ prompt: 'And again?', checks: [{ contains: 'Yes' }] }] };
    const broken = { id: 'broken', prompt: 'Hello', checks: [{ tool_errors: { max: 0 } }] };
    const repo = await setUp(app, [toCase('good'), toCase('bad'), broken, ...(oneTurn ? [] : [talk])], {
      good: [{ replies: [call('look_up', 'a'), 'Found.'] }],
      bad: [{ replies: [call('refund', 'a'), 'Found.'] }],
      broken: [{ replies: [call('look_up', undefined), 'Found.'] }],
      ...(!oneTurn && { talk: [{ when: ['Hello', 'Welcome', 'again'], replies: ['Yes'] }, { replies: ['Welcome'] }] }),
    });
    const { code, report } = await repo.report(['run', '--runs', '1', '--scripted']);
    const outcomes = Object.fromEntries(report.rows.map(({ id, attempts }) => [id, attempts[0].outcome]));
    expect([code, outcomes]).toEqual([
      1,
      { good: 'pass', bad: 'fail', broken: 'fail', ...(!oneTurn && { talk: 'pass' }) },
    ]);
  });
});

test.each([
  ['ai-sdk', 'src/agent.ts'],
  ['pydantic-ai', 'app/assistant.py'],
])('examples/%s passes, and fails without its rule', async (name, file) => {
  const repo = project();
  const filter = (path) => !/\/(node_modules|\.venv)$/.test(path);
  cpSync(join(repoRoot, 'examples', name), repo.dir, { recursive: true, filter });
  expect(await install(repo).cli(['run', '--scripted', '--runs', '1'])).toMatchObject({ code: 0 });
  repo.write({ [file]: repo.read(file).replace(/^Never refund.*\n/m, '') });
  const { code, report } = await repo.report(['run', '--scripted', '--runs', '1']);
  expect([code, row(report, 'large-refund').attempts[0].outcome]).toEqual([1, 'fail']);
});
