import { expect, test } from 'vitest';
import { cases, harmful, shop } from '../action/shop.ts';
import { tokenOf } from '../support/github.ts';

const note = 'Refunds go to a person now. Fixes #1, says @maintainer';
const recording = (inputs = {}) => ({ inputs: { mode: 'baseline', note, accept: 'refund', ...inputs } });
const baselineOn = (hub, branch, file = 'evals/baseline.json') => JSON.parse(hub.file(branch, file));

test('an empty note is refused before any model call', async () => {
  const { hub, run, modelRequests } = await shop();

  const result = await run(hub.dispatch(), recording({ note: '  ' }));

  expect(result).toMatchObject({ code: 1, summary: expect.stringContaining('`note` is empty') });
  expect([modelRequests, hub.requests]).toEqual([[], []]);
});

test("on a pull request's branch it commits there, and the blocked check then passes and shows the approval", async () => {
  const { hub, propose, run, check } = await shop({ dir: 'app' });
  const number = await propose(harmful);
  const dispatched = hub.head('topic');

  const result = await run(hub.dispatch('topic'), recording());

  expect(result).toMatchObject({ code: 0, outputs: { verdict: 'pass', commit: hub.head('topic') } });
  expect(result.summary).toContain('Approve workflows to run');
  expect(hub.git('diff', '--name-status', dispatched, 'topic')).toBe('M\tapp/evals/baseline.json');
  expect(hub.git('log', '-1', '--format=%B', 'topic')).not.toContain('Fixes');
  expect(baselineOn(hub, 'topic', 'app/evals/baseline.json').cases.refund.approvals).toEqual([
    {
      by: 'maintainer',
      at: expect.stringMatching(/^\d{4}-/),
      note,
      run_url: `${hub.site}/acme/shop/actions/runs/${result.id}`,
      accepted: expect.arrayContaining([{ kind: 'lower_rate', subject: 'refund', before: '4/4', after: '0/4' }]),
    },
  ]);

  expect(await check(number)).toMatchObject({ code: 0, report: { approvals: [{ confirmed: true }] } });
  expect((await hub.comments(number))[0].body).toMatch(/maintainer[\s\S]*Refunds go to a person now/);
});

test('a weakening that the branch made by hand is accepted against the base, where the check will look', async () => {
  const { hub, repo, propose, run, check } = await shop();
  const baseline = repo.json('evals/baseline.json');
  delete baseline.cases.refund;
  const number = await propose({ 'evals/cases/shop.json': [cases[0], cases[2]], 'evals/baseline.json': baseline });
  expect((await check(number)).report.unapproved).toMatchObject([{ kind: 'case_removed' }]);

  await run(hub.dispatch('topic'), recording({ cases: 'new', accept: '' }));

  expect((await check(number)).code).toBe(0);
  expect((await hub.comments(number))[0].body).toContain('1 change approved');
});

test('`cases: new` measures only the new case', async () => {
  const { hub, push, run, modelRequests } = await shop();
  push('topic', { 'evals/cases/more.json': { ...cases[0], id: 'more', prompt: 'more' } });

  const result = await run(
    hub.dispatch('topic'),
    recording({ cases: 'new', accept: '', 'github-token': tokenOf('evals-app[bot]') }),
  );

  expect(new Set(modelRequests.map(({ prompt }) => prompt))).toEqual(new Set(['more']));
  expect(Object.keys(baselineOn(hub, 'topic').cases).sort()).toEqual(['hidden-order', 'more', 'refund', 'total']);
  expect(result.summary).not.toContain('Approve workflows');
});

test('on the default branch it opens one pull request with the table, though the first reply is lost', async () => {
  const { hub, push, run } = await shop();
  const main = push('main', harmful);
  hub.fault({ on: /^POST \/pulls/, status: 502, after: true });

  const result = await run(hub.dispatch(), recording());

  const pulls = await hub.pulls();
  expect(pulls).toMatchObject([
    { base: { ref: 'main' }, body: expect.stringContaining('| refund | 4 of 4 | 0 of 4 |') },
  ]);
  expect(pulls[0].body).toContain('`@maintainer`');
  expect(result).toMatchObject({ code: 0, outputs: { 'pull-request': String(pulls[0].number) } });
  expect(hub.head('main')).toBe(main);
  expect(baselineOn(hub, pulls[0].head.ref).cases.refund.passes).toBe(0);
});

test('where Actions may not open pull requests, the branch is kept and the compare link printed', async () => {
  const { hub, run } = await shop({ baseline: false });
  const message = 'GitHub Actions is not permitted to create or approve pull requests.';
  hub.fault({ on: /^POST \/pulls/, status: 403, message });

  const result = await run(hub.dispatch(), recording());

  const [, branch] = /\/acme\/shop\/compare\/main\.\.\.(\S+)\?expand=1/.exec(result.log);
  expect(result.code).toBe(0);
  expect(baselineOn(hub, branch).overall).toBe('3/3');
});

test.each(['moved', 'protected'])('a %s branch is left alone, and the baseline goes beside it', async (trouble) => {
  const { hub, push, run } = await shop();
  push('topic', harmful);
  const event = hub.dispatch('topic');
  if (trouble === 'moved') push('topic', { 'README.md': 'Pushed meanwhile.' });
  else hub.protectedBranches.add('topic');
  const head = hub.head('topic');

  const result = await run(event, recording());

  const [, branch] = /compare\/topic\.\.\.(\S+)\?/.exec(result.log);
  expect(result).toMatchObject({ code: 1, summary: expect.stringMatching(new RegExp(trouble, 'i')) });
  expect(hub.head('topic')).toBe(head);
  expect(baselineOn(hub, branch).cases.refund.passes).toBe(0);
});

test('without contents: write, the permission is named and the report can be recorded by hand', async () => {
  const { hub, repo, cli, push, run, modelRequests } = await shop();
  push('topic', harmful);
  hub.deny('contents: write');

  const result = await run(hub.dispatch('topic'), recording());
  modelRequests.length = 0;
  await cli('baseline', '--from', result.outputs.report, '--accept', 'refund', '--note', 'why');

  expect(result).toMatchObject({ code: 1, summary: expect.stringContaining('`contents: write`') });
  expect(repo.json('evals/baseline.json').cases.refund.passes).toBe(0);
  expect(modelRequests).toEqual([]);
});

test('an incomplete measurement is never recorded', async () => {
  const { hub, model, run } = await shop();
  model.reply = ({ prompt }) => (prompt === 'refund' ? { status: 401 } : 'ok');

  const result = await run(hub.dispatch(), recording());

  expect(result).toMatchObject({ code: 1, outputs: { verdict: 'inconclusive' } });
  expect(result.summary).toContain('not recorded');
  expect(hub.listChanges()).toEqual([]);
});

test('`cases: new` with no key says that the new hold-outs were left out, in its pull request too', async () => {
  const { hub, cli, write, push, run } = await shop();
  write({ 'evals/holdouts/one.json': { id: 'secret', prompt: 'secret', expected: 'ok' } });
  await cli('holdout', 'keygen');
  await cli('holdout', 'seal');
  push('main');

  const { summary } = await run(hub.dispatch(), recording({ cases: 'new', accept: '' }));

  for (const text of [summary, (await hub.pulls())[0].body]) expect(text).toContain('could not be opened');
});

test('a drop that is not accepted records nothing, and a second run accepts it with no model call', async () => {
  const { hub, push, run, modelRequests } = await shop();
  const head = push('topic', harmful);

  const refused = await run(hub.dispatch('topic'), recording({ accept: 'none' }));

  expect([refused.code, refused.outputs.verdict, hub.head('topic')]).toEqual([1, 'fail', head]);
  expect(refused.summary).toContain('| refund | 4 of 4 | 0 of 4 |');
  expect(refused.summary).toContain(`\`accept\` set to \`refund\` and \`from-run\` set to \`${refused.id}\``);

  modelRequests.length = 0;
  const again = recording({ accept: 'refund', from: refused.outputs.report });
  expect((await run(hub.dispatch('main'), again)).summary).toContain('not measured on this commit');
  expect((await run(hub.dispatch('topic'), again)).code).toBe(0);
  expect([baselineOn(hub, 'topic').cases.refund.passes, modelRequests]).toEqual([0, []]);
});

test('a branch that GitHub refuses to move is not blamed on `contents: write`', async () => {
  const { hub, run } = await shop({ baseline: false });
  hub.fault({ on: /^POST \/git\/refs/, status: 403, message: 'Resource not accessible by integration' });

  const { summary } = await run(hub.dispatch(), recording());

  expect(summary).toContain('a workflow file changed');
  expect(summary).not.toContain('contents: write');
});
