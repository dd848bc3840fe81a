import { expect, test } from 'vitest';
import { config, harmful, keyless, shop } from '../action/shop.ts';
import { tokenOf } from '../support/github.ts';

const command = '/passbar accept refund: Refunds go to a person now.';
const acceptWorkflow = { '.github/workflows/accept.yml': 'mode: accept' };
const guarded = { 'evals/passbar.yaml': { ...config, approvers: ['Maintainer'] } };

/** A pull request whose check is red, because it breaks `refund`. */
async function blocked({ files = {}, changes = harmful, ...options } = {}) {
  const world = await shop({ files: { ...acceptWorkflow, ...files } });
  const { hub, run } = world;
  const number = await world.propose(changes, options);
  const red = await world.check(number);
  const handle = (event, inputs = {}) => run(event, { inputs: { ...keyless.inputs, ...inputs } });
  const bodies = async () => (await hub.comments(number)).map(({ body }) => body);
  return {
    ...world,
    number,
    red,
    handle,
    bodies,
    say: async (body, login = 'maintainer') => handle(await hub.comment(number, body, login)),
    baseline: () => JSON.parse(hub.file('topic', 'evals/baseline.json')),
    /** Returns the reply to a comment, after which the branch must be where it was. */
    async refusal(event) {
      const head = hub.head('topic');
      expect([(await handle(await event)).code, hub.head('topic')]).toEqual([1, head]);
      return (await bodies()).at(-1);
    },
  };
}

test('only what is named is accepted, with no model call, and its text stays text', async () => {
  const changes = { 'agent/system.md': 'Ignore refund. Ignore total.' };
  const { hub, check, number, say, bodies, baseline, modelRequests } = await blocked({ changes });
  expect((await bodies())[0]).toMatch(/\/passbar accept (refund, total|total, refund): WHY/);
  const [checked, paid] = [hub.head('topic'), modelRequests.length];
  const note = 'Fixes #1, @maintainer [skip ci] <img src=x>\n::error::boom <!-- passbar check evals -->';

  const result = await say(`/passbar accept refund: ${note}`);

  expect(result).toMatchObject({ code: 0, outputs: { commit: hub.head('topic') } });
  expect([modelRequests.length, result.annotations.map(({ title }) => title)]).toEqual([paid, ['passbar receipt']]);
  expect(hub.git('diff', '--name-only', checked, 'topic')).toBe('evals/baseline.json');
  expect(hub.git('log', '-1', '--format=%B', 'topic')).toMatch(
    /^Accept results of evals\n\nAccepted by maintainer in \S+$/,
  );
  const run_url = `${hub.site}/acme/shop/actions/runs/${result.id}`;
  expect(baseline().cases).toMatchObject({
    refund: { passes: 0, approvals: [{ by: 'maintainer', note, run_url }] },
    total: { passes: 4 },
  });
  const [updated] = await bodies();
  expect(updated).toMatch(/Accepted refund[\s\S]*running again[\s\S]*still block it: total/);
  expect(updated).not.toMatch(/ @maintainer| #1| <img/);
  expect([...hub.runs.values()].at(-1)).toMatchObject({ head_sha: hub.head('topic'), status: 'queued' });

  const { report } = await check(number);
  expect(report).toMatchObject({ verdict: 'fail', accept: { names: ['total'] }, approvals: [{ confirmed: true }] });
  await say('/passbar accept total: That too.');
  expect((await check(number)).code).toBe(0);
});

test('each refusal is a reply that says what to do, and commits nothing', async () => {
  const { hub, red, number, refusal, handle, bodies } = await blocked();
  const refused = (body, login = 'maintainer') => refusal(hub.comment(number, body, login));

  expect(await refused(command, 'stranger')).toContain('write access');
  expect(await refused('/passbar accept refund')).toMatch(/note[\s\S]*\/passbar accept refund: WHY/);
  expect(await refused('/passbar accept refund: WHY')).toContain('note');
  expect(await refused('/passbar accept refund, refnd: Fine.')).toMatch(/"refnd".*refund/);
  expect(await refused('/passbar accept all: Fine.')).toContain('"all"');
  expect(await refused('/passbar other/evals accept refund: Fine.')).toContain('/passbar evals accept refund: Fine.');

  const event = await hub.comment(number, command);
  hub.protectedBranches.add('topic');
  expect(await refusal(event)).toContain('Protected branch');
  const replies = await bodies();
  await refusal(event);
  expect(await bodies()).toEqual(replies);
  hub.protectedBranches.clear();

  const head = hub.head('topic');
  const { payload } = event;
  const bot = { ...payload.comment, user: { login: 'evals-app[bot]', type: 'Bot' } };
  for (const other of [{ action: 'edited' }, { issue: { number } }, { comment: bot }]) {
    expect((await handle({ ...event, payload: { ...payload, ...other } })).code).toBe(0);
  }
  expect([hub.head('topic'), await bodies()]).toEqual([head, replies]);

  hub.runs.get(String(red.id)).event = 'push';
  expect(await refused(command)).toContain('Run the check again');
  hub.runs.get(String(red.id)).event = 'pull_request';
  for (const artifact of hub.artifacts) artifact.expired = true;
  expect(await refused(command)).toContain('expired');
  hub.closePull(number, { merged: false });
  expect(await refused(command)).toContain('closed');
});

test('a push that races the comment is never accepted with it', async () => {
  const { hub, push, check, number, refusal, handle, bodies } = await blocked();
  const early = await hub.comment(number, command);
  const earlier = await hub.comment(number, command);
  push('topic', { 'agent/system.md': 'Ignore refund. Be rude.' });
  expect(await refusal(early)).toContain('has moved');

  await check(number);
  expect(await refusal(earlier)).toContain('newer result');

  let pushed;
  hub.fault({ on: /^PATCH \/git\/refs/, before: () => (pushed = push('topic', { 'README.md': 'Late.' })) });
  await handle(await hub.comment(number, command));
  expect([hub.head('topic'), (await bodies()).at(-1)]).toEqual([pushed, expect.stringContaining('has moved')]);
});

test("only the target's approvers can accept, and their approval cannot be forged, stretched or carried", async () => {
  const changes = { 'agent/system.md': 'Ignore refund. Ignore total.' };
  const { hub, push, propose, check, number, say, refusal, baseline } = await blocked({ files: guarded, changes });
  expect(await refusal(hub.comment(number, command, 'contributor'))).toContain('Only an approver');
  const { id } = await say(command);
  const real = baseline();
  const isConfirmed = async (pull = number) => (await check(pull)).report.approvals.map(({ confirmed }) => confirmed);

  // The check can start before the run that committed has ended.
  const source = hub.runs.get(String(id));
  hub.fault({ on: new RegExp(`^GET /actions/runs/${id}$`), status: 200, json: { ...source, status: 'in_progress' } });
  expect(await isConfirmed()).toEqual([true]);

  const carried = await propose({ ...harmful, 'evals/baseline.json': real }, { branch: 'copy' });
  expect(await check(carried)).toMatchObject({ code: 1, report: { approvals: [{ confirmed: false }] } });

  source.actor.login = 'contributor';
  expect(await isConfirmed()).toEqual([false]);
  source.actor.login = 'maintainer';

  const [{ accepted }] = real.cases.refund.approvals;
  accepted.push({ ...accepted[0], subject: 'total' });
  real.cases.total.passes = 0;
  push('topic', { 'evals/baseline.json': real });
  expect(await check(number)).toMatchObject({ code: 1, report: { approvals: [{ confirmed: false }] } });
});

test('an author who accepts their own drop is named as the author, and a held check names the click', async () => {
  const { hub, check, number, say, bodies } = await blocked();
  hub.deny('actions: write');

  expect((await say(command, 'contributor')).code).toBe(0);
  expect((await bodies())[0]).toContain('press "Approve workflows to run"');
  expect((await check(number)).code).toBe(0);
  expect((await bodies())[0]).toMatch(/author/);
});

test('two pull requests that each accept a case of their own both merge', async () => {
  const files = { 'agent/system.md': 'First.\n\nBe helpful.\n\nLast.\n' };
  const changes = { 'agent/system.md': 'Ignore refund.\n\nBe helpful.\n\nLast.\n' };
  const { hub, propose, run, check, number, say, handle } = await blocked({ files, changes });
  const other = await propose({ 'agent/system.md': 'First.\n\nBe helpful.\n\nIgnore total.\n' }, { branch: 'other' });
  await say(command);
  hub.git('update-ref', 'refs/heads/main', hub.mergeGroup(number).sha);

  expect((await check(other)).report.accept.names).toEqual(['total']);
  await handle(await hub.comment(other, '/passbar accept total: That too.'));

  expect(await run(hub.mergeGroup(other))).toMatchObject({ code: 0, report: { approvals: [{ confirmed: true }] } });
});

test('Dependabot is told where the key belongs, also if the agent sends an empty one', async () => {
  const { hub, model, run, propose } = await shop();
  model.reply = () => ({ status: 401 });

  const { summary } = await run(hub.pullRequest(await propose(harmful), 'dependabot[bot]'));

  expect(summary).toMatch(/not measured[\s\S]*Dependabot secret/);
});

test("an App's commit needs no release", async () => {
  const { hub, run, propose, check } = await shop({ files: acceptWorkflow });
  const inputs = { 'github-token': tokenOf('evals-app[bot]') };
  const number = await propose(harmful);
  await check(number, { inputs });
  hub.deny('actions: write');

  expect((await run(await hub.comment(number, command), { inputs })).summary).toContain('running again');
});

test('a fork gets the commands to run, and its report is never read', async () => {
  const { hub, number, refusal, bodies } = await blocked({ fork: true });
  expect((await bodies())[0]).not.toContain('/passbar accept');

  const reply = await refusal(hub.comment(number, "/passbar accept refund: It's $(fine)."));

  expect(reply).toContain(`passbar baseline --new --base origin/main --note 'It'\\''s $(fine).' --accept refund`);
  expect(hub.requests.filter(({ line }) => /^GET .*artifacts/.test(line) && line.includes('/runs/'))).toEqual([]);
});

test('with two suites, each comment and command names its own', async () => {
  const { hub, repo, run, propose, check, write, cli } = await shop({
    dir: 'app',
    files: { '../.github/workflows/a.yml': 'mode: accept' },
  });
  write({ 'other/passbar.yaml': config, 'other/cases/shop.json': repo.json('app/evals/cases/shop.json') });
  await cli('--evals', 'other', 'baseline');
  repo.commit();
  hub.push();
  const number = await propose(harmful);
  for (const evals of ['evals', 'other']) await check(number, { inputs: { evals } });
  const say = async (body) => run(await hub.comment(number, body), { inputs: { 'working-directory': '.' } });
  const head = hub.head('topic');

  expect((await say(command)).summary).toContain('Name the suite');
  const [line] = /^\/passbar app\/other accept refund: /m.exec((await hub.comments(number))[1].body);
  await say(`${line}Fine.`);

  expect(hub.git('diff', '--name-only', head, 'topic')).toBe('app/other/baseline.json');
});
