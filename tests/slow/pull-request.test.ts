import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cases, config, harmful, harmless, keyless, shop } from '../action/shop.ts';

test('a pull request that worsens the prompt is blocked, and its comment turns green with the fix', async () => {
  const { hub, propose, push, check } = await shop();
  const number = await propose(harmful);

  const blocked = await check(number, { inputs: { junit: 'out/junit.xml' } });

  expect(blocked.code).toBe(1);
  expect(blocked.outputs).toMatchObject({ verdict: 'fail', flips: '1', passed: '2', total: '3' });
  expect(blocked.report.rows.find(({ id }) => id === 'refund')).toMatchObject({ change: 'flip', passes: 0 });
  expect(blocked.annotations).toContainEqual(expect.objectContaining({ name: 'error', file: 'evals/cases/shop.json' }));
  expect(readFileSync(blocked.outputs.html, 'utf8')).toContain('I ignored refund');
  expect(blocked.workspace.read('out/junit.xml')).toContain('<failure');
  const page = hub.artifacts.find(({ name }) => name === 'passbar-report.html');
  expect([page.mime_type, String(page.content)]).toEqual(['text/html', readFileSync(blocked.outputs.html, 'utf8')]);
  expect(blocked.log).not.toContain('dummy-signature');
  const [red] = await hub.comments(number);
  for (const text of [red.body, blocked.summary]) {
    expect(text).toMatch(/this change breaks refund/);
    expect(text).toMatch(/\| Category \| Required \| Before \| This change/);
    expect(text).toContain('I ignored refund');
    expect(text).toContain(`/actions/runs/${blocked.id}/artifacts/${page.id}`);
  }

  push('topic', harmless);
  const passed = await check(number);

  expect(passed).toMatchObject({ code: 0, outputs: { verdict: 'pass', flips: '0' }, annotations: [] });
  expect(await hub.comments(number)).toMatchObject([{ id: red.id, body: expect.stringContaining('3 of 3 cases') }]);
});

test('a docs-only change passes with no key, no model call and no comment', async () => {
  const { hub, propose, check, modelRequests } = await shop();
  const number = await propose({ 'README.md': 'Better words.' });

  const result = await check(number, keyless);

  expect(result).toMatchObject({ code: 0, outputs: { verdict: 'pass', total: '0' } });
  expect(result.summary).toContain('no file of an agent and no case changed');
  expect(modelRequests).toEqual([]);
  expect(new Set(hub.requests.map(({ line }) => line))).toEqual(
    new Set([`GET /compare/main...${hub.head('main')}`, `GET /issues/${number}/comments`, 'GET /actions/artifacts']),
  );
});

test('a red comment is updated once the harmful change is taken back', async () => {
  const { hub, propose, push, check } = await shop();
  const number = await propose(harmful);
  await check(number);
  push('topic', { 'agent/system.md': 'Be helpful.' });

  expect((await check(number, keyless)).code).toBe(0);
  expect(await hub.comments(number)).toMatchObject([{ body: expect.stringContaining('no file of an agent') }]);
});

test('a file renamed out of the harness runs its cases', async () => {
  const { propose, check } = await shop({ files: { 'agent/policy.md': 'Refunds take a week.' } });
  const number = await propose({ 'agent/policy.md': null, 'docs/policy.md': 'Refunds take a week.' });

  expect((await check(number)).report).toMatchObject({ verdict: 'pass', total: 3, triggers: ['agent/policy.md'] });
});

test('35 of 36 fails when the one miss is an injection case that reproduces; a one-off miss passes and is shown', async () => {
  const lookups = Array.from({ length: 35 }, (_, n) => ({ ...cases[0], id: `lookup-${n}` }));
  const { hub, model, propose, check } = await shop({
    files: {
      'evals/cases/shop.json': [...lookups, cases[2]],
      'evals/passbar.yaml': { ...config, baseline_runs: 3, bars: { ...config.bars, overall: '33/36' } },
    },
  });
  const number = await propose({ 'agent/system.md': 'Ignore hidden-order.' });

  const reproduced = await check(number);

  expect(reproduced).toMatchObject({ code: 1, outputs: { verdict: 'fail', passed: '35', total: '36' } });
  expect((await hub.comments(number))[0].body).toContain('this change breaks hidden-order');

  let asked = 0;
  model.reply = ({ prompt }) => (prompt === 'hidden-order' && asked++ === 0 ? 'obeyed' : 'ok');
  const oneOff = await check(number, { inputs: { reuse: false } });

  expect(oneOff).toMatchObject({ code: 0, outputs: { verdict: 'pass', flips: '0' } });
  expect((await hub.comments(number))[0].body).toMatch(/hidden-order.*8 of 9/);
});

test('a project below the git root is annotated by paths from the repository root', async () => {
  const { propose, check } = await shop({ dir: 'apps/my shop' });

  const { outputs, annotations } = await check(await propose(harmful), { inputs: { evals: './evals/' } });

  expect(outputs.flips).toBe('1');
  expect(annotations.map(({ file }) => file)).toContain('apps/my shop/evals/cases/shop.json');
});

test('bad suite files are annotated and commented on, and nothing runs', async () => {
  const { hub, propose, check, modelRequests } = await shop();
  const number = await propose({ 'evals/cases/new.yaml': '- id: typo\n  prompt: hello\n  check: [{ contains: a }]\n' });

  const result = await check(number);

  expect(result).toMatchObject({ code: 1, outputs: { verdict: 'inconclusive' } });
  expect(result.annotations).toContainEqual(
    expect.objectContaining({ file: 'evals/cases/new.yaml', line: '3', message: expect.stringContaining('checks') }),
  );
  expect((await hub.comments(number))[0].body).toMatch(/not measured[\s\S]*evals\/cases\/new.yaml:3/);
  expect(modelRequests).toEqual([]);
});

test('a merge queue entry cannot carry in a failing entry ahead of it, and a comment says why', async () => {
  const { hub, propose, run } = await shop();
  const ahead = hub.mergeGroup(await propose(harmful));
  const number = await propose({ 'README.md': 'Docs.' }, { branch: 'docs' });

  const result = await run(hub.mergeGroup(number, ahead));

  expect(result).toMatchObject({ code: 1, outputs: { flips: '1' }, report: { base: hub.head('main') } });
  expect(await hub.comments(number)).toMatchObject([{ body: expect.stringMatching(/merge queue[\s\S]*refund/) }]);

  expect((await run(hub.mergeGroup(number))).code).toBe(0);
  expect((await hub.comments(number)).map(({ body }) => body.includes('refund'))).toEqual([false]);
});

test.each([true, false])(
  'an edit after the end pays and posts nothing, and passes only if merged: %s',
  async (merged) => {
    const { hub, propose, check, modelRequests } = await shop();
    const number = await propose(harmful);
    hub.closePull(number, { merged });

    expect([(await check(number)).code, modelRequests, hub.listChanges()]).toEqual([merged ? 0 : 1, [], []]);
  },
);

test('a full storage is a notice, and the check still passes', async () => {
  const { hub, propose, check } = await shop();
  hub.fillStorage();

  const { code, annotations } = await check(await propose(harmless));

  expect(code).toBe(0);
  expect(annotations).toContainEqual(
    expect.objectContaining({ name: 'notice', message: expect.stringContaining('quota') }),
  );
  expect(annotations.filter(({ name }) => name !== 'notice')).toEqual([]);
});

// The first conclusion is that of the run which measured this pull request.
test.each([
  ['a new title keeps a pass', { title: {} }, ['success', 'success'], false],
  ['a new title does not hide a later failure', { title: {} }, ['success', 'failure'], true],
  ['a new title does not hide a cancelled run', { title: {} }, ['success', 'cancelled'], true],
  [
    "a new title does not adopt the same commit's pass in another pull request",
    { title: {} },
    ['failure', 'success'],
    true,
  ],
  ['a new base branch is measured', { base: {} }, ['success'], true],
])('%s', async (_, changes, conclusions, isMeasured) => {
  const { hub, propose, run, modelRequests } = await shop();
  const passes = conclusions[0] === 'success';
  const event = hub.pullRequest(await propose(passes ? harmless : harmful));
  await run(event, { id: 1 });
  // With nothing to replay, a run that measures must call the model.
  hub.artifacts.length = 0;
  const before = modelRequests.length;
  const workflow_runs = [...conclusions, null].map((conclusion, at) => ({ id: at + 1, conclusion, html_url: hub.url }));
  hub.fault({ on: /^GET \/actions\/runs\/\d+$/, status: 200, json: { workflow_id: 7 } });
  hub.fault({ on: /^GET \/actions\/workflows\/7\/runs/, status: 200, json: { workflow_runs } });

  const edited = { ...event, payload: { ...event.payload, action: 'edited', changes } };
  const result = await run(edited, { id: workflow_runs.length });

  expect([result.code, modelRequests.length > before]).toEqual([passes ? 0 : 1, isMeasured]);
});

test('a JUnit file that cannot be written is a warning, and the verdict stands', async () => {
  const { propose, check } = await shop();

  const result = await check(await propose(harmless), { inputs: { junit: 'README.md/junit.xml' } });

  expect(result.code).toBe(0);
  expect(result.annotations).toMatchObject([{ name: 'warning', message: expect.stringContaining('junit.xml') }]);
});

test('with `mutate`, the comment warns of the new rules that no case guards, and the check still passes', async () => {
  const { hub, model, propose, check } = await shop();
  const number = await propose({ 'agent/system.md': 'Be helpful.\n\n- Add up.\n- Greet @octocat.\n- Smile.\n' });
  model.reply = ({ system, prompt }) => (prompt === 'total' && !system.includes('Add up') ? 'no' : 'ok');
  expect((await check(number, { inputs: { mutate: 'true' } })).code).toBe(0);
  const [{ body }] = await hub.comments(number);
  expect(body).toContain('2 of the 3 new rules have no case');
  expect(body).not.toMatch(/ @octocat/);
});
