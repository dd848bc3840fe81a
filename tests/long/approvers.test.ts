import { expect, test } from 'vitest';
import { cases, config, shop } from '../action/shop.ts';

const recording = { inputs: { mode: 'baseline', cases: 'new', note: 'Refunds have moved.' } };
const withoutRefund = { 'evals/cases/shop.json': [cases[0], cases[2]] };

/** A pull request that removes a case, in a repository where only the maintainer may approve that. */
async function guarded(changes = {}) {
  const world = await shop({ files: { 'evals/passbar.yaml': { ...config, approvers: ['Maintainer'] } } });
  const number = await world.propose({ ...withoutRefund, ...changes });
  const verdict = async (pull = number) => (await world.check(pull)).outputs.verdict;
  const baseline = () => JSON.parse(world.hub.file('topic', 'evals/baseline.json'));
  return { ...world, number, verdict, baseline };
}

test("an approver's dispatch counts, after further pushes and in the merge queue too", async () => {
  const { hub, run, push, number, verdict } = await guarded();
  await run(hub.dispatch('topic'), recording);
  push('topic', { 'README.md': 'Docs.' });

  expect(await verdict()).toBe('pass');
  expect((await run(hub.mergeGroup(number))).report).toMatchObject({
    verdict: 'pass',
    approvals: [{ confirmed: true }],
  });
});

test("the pull request that an approver's dispatch on the default branch opens passes", async () => {
  const { hub, run, push, verdict } = await guarded();
  push('main', withoutRefund);
  await run(hub.dispatch(), recording);

  const { head } = (await hub.pulls()).find(({ title }) => title.startsWith('Record'));
  expect(await verdict(await hub.openPull(head.ref))).toBe('pass');
});

test('a dispatch by someone else does not count, even if the branch lists them as an approver', async () => {
  const { hub, run, verdict } = await guarded({ 'evals/passbar.yaml': { ...config, approvers: ['contributor'] } });
  await run(hub.dispatch('topic', 'contributor'), recording);

  expect(await verdict()).toBe('fail');
});

test("an approver's dispatch counts after someone else has approved the same", async () => {
  const { hub, run, verdict } = await guarded();
  await run(hub.dispatch('topic', 'contributor'), recording);
  await run(hub.dispatch('topic'), recording);

  expect(await verdict()).toBe('pass');
});

test("an approver's run that someone else repeated does not count", async () => {
  const { hub, run, verdict } = await guarded();
  await run(hub.dispatch('topic'), { ...recording, env: { GITHUB_TRIGGERING_ACTOR: 'contributor' } });

  expect(await verdict()).toBe('fail');
});

test("an approver's real run cannot be stretched to another weakening, or carried to another branch", async () => {
  const { hub, run, push, propose, verdict, baseline } = await guarded();
  const { id } = await run(hub.dispatch('topic'), recording);
  const real = baseline();

  const carried = await propose(
    { ...withoutRefund, 'evals/baseline.json': real },
    { branch: `passbar/baseline-${id}-lookalike` },
  );
  expect(await verdict(carried)).toBe('fail');

  const [{ accepted }] = real.approvals;
  accepted.push({ ...accepted[0], subject: 'total' });
  delete real.cases.total;
  push('topic', { 'evals/cases/shop.json': [cases[2]], 'evals/baseline.json': real });
  expect(await verdict()).toBe('fail');

  // The forgery is well formed: it lacks only GitHub's word.
  hub.reviews.push({ user: { login: 'maintainer' }, state: 'APPROVED', commit_id: hub.head('topic') });
  expect(await verdict()).toBe('pass');
});

test("a self-declared approval counts only while an approver's latest review approves the head commit", async () => {
  const { hub, repo, cli, verdict } = await guarded();
  const earlier = hub.head('topic');
  await cli('baseline', '--new', '--note', 'Trust me.', '--by', 'maintainer');
  const head = repo.commit();
  hub.push();
  const review = (login, state, commit_id = head) => hub.reviews.push({ user: { login }, state, commit_id });

  review('contributor', 'APPROVED');
  review('maintainer', 'APPROVED', earlier);
  expect(await verdict()).toBe('fail');
  review('maintainer', 'APPROVED');
  review('maintainer', 'COMMENTED');
  expect(await verdict()).toBe('pass');
  review('maintainer', 'CHANGES_REQUESTED');
  expect(await verdict()).toBe('fail');
});

test('an approval that the token cannot look up does not count, and the permission is named', async () => {
  const { hub, run, check, number } = await guarded();
  await run(hub.dispatch('topic'), recording);
  hub.deny('checks: read');

  expect(await check(number)).toMatchObject({ code: 1, summary: expect.stringContaining('`checks: read`') });
});

test('in a merge queue, an approval must be confirmed for the entry that brings it', async () => {
  const { hub, run, propose, number } = await guarded();
  const { id } = await run(hub.dispatch('topic'), recording);
  const docs = await propose({ 'README.md': 'Docs.' }, { branch: 'docs' });
  const behind = hub.mergeGroup(docs, hub.mergeGroup(number));
  expect((await run(behind)).code).toBe(0);

  hub.runs.delete(String(id));
  hub.reviews.push({ state: 'APPROVED', commit_id: hub.head('docs'), user: { login: 'maintainer' } });
  expect(await run(behind)).toMatchObject({ code: 1, summary: expect.stringContaining('log retention') });
});
