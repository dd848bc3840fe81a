import { expect, test } from 'vitest';
import { harmful, harmless, keyless, modelKey, shop } from '../action/shop.ts';

const name = 'passbar-recording.json.br';
const invisible = { 'agent/notes.md': 'The model never sees this.' };

async function recordingShop() {
  const self = await shop();
  async function run(event, options = {}) {
    const before = self.modelRequests.length;
    const result = await self.run(event, options);
    return { ...result, paid: self.modelRequests.length - before };
  }
  const check = (number, options = {}) => run(self.hub.pullRequest(number), options);
  return { ...self, run, check, recordings: () => self.hub.artifacts.filter((each) => each.name === name) };
}

test("a fork with no key is green by the nightly run's recording, if the model cannot see its change", async () => {
  const { hub, run, check, propose, recordings } = await recordingShop();
  await run(hub.schedule());
  const { code, paid, report } = await check(await propose(invisible, { fork: true }), keyless);
  expect([code, paid, report.replay.unchanged, recordings().length]).toEqual([0, 0, 3, 1]);
  expect(recordings()[0].content.includes(modelKey)).toBe(false);
});

test('a later push, an edit, the queue and the next pull request pay nothing for the same requests', async () => {
  const { hub, run, check, propose, push } = await recordingShop();
  const number = await propose(harmless);
  expect((await check(number)).paid).toBe(9);
  push('topic', invisible);
  const event = hub.pullRequest(number);
  const edited = { ...event, payload: { ...event.payload, action: 'edited', changes: { title: {} } } };
  for (const later of [event, edited, hub.mergeGroup(number)])
    expect(await run(later)).toMatchObject({ code: 0, paid: 0 });

  const same = await propose(harmless, { branch: 'other' });
  expect((await check(same, keyless)).code).toBe(1);
  hub.closePull(number, { merged: false });
  expect((await check(same, keyless)).code).toBe(1);
  hub.closePull(number, { merged: true });
  expect(await check(same, keyless)).toMatchObject({ code: 0, paid: 0 });
  expect((await check(same, { inputs: { reuse: false } })).paid).toBe(9);
});

test('a red check stays red for nothing', async () => {
  const { check, propose, push } = await recordingShop();
  const number = await propose(harmful);
  await check(number);
  push('topic', { 'README.md': 'Docs.' });
  expect(await check(number)).toMatchObject({ code: 1, paid: 0, report: { verdict: 'fail' } });
});

test('an entry of the queue reads the recording of the entry ahead', async () => {
  const { hub, run, check, propose } = await recordingShop();
  const first = await propose(harmless);
  await check(first);
  const second = await propose(invisible, { branch: 'other' });
  expect(await run(hub.mergeGroup(second, hub.mergeGroup(first)))).toMatchObject({ code: 0, paid: 0 });
});

test.each([
  ['a fork', (hub, fork) => hub.pullRequest(fork)],
  ["a fork's entry of the queue", (hub, fork) => hub.mergeGroup(fork)],
  ['the workflow for forks', (hub) => hub.dispatch()],
  ['a workflow on comments', (hub) => ({ ...hub.dispatch(), name: 'issue_comment' })],
])('a recording that %s uploaded is never read', async (_, makeEvent) => {
  const { hub, check, propose, recordings } = await recordingShop();
  await check(await propose(harmless, { branch: 'source' }));
  const fork = await propose(invisible, { fork: true, branch: 'forked' });
  hub.startRun(9000, makeEvent(hub, fork)).path = '.github/workflows/fork.yml';
  hub.addArtifact(9000, name, recordings()[0].content);
  hub.closePull(fork, { merged: true });
  const workflow = { '.github/workflows/fork.yml': 'with:\n  pull-request: 1\n' };
  expect((await check(await propose({ ...harmless, ...workflow }))).paid).toBe(9);
});

test("the baseline workflow's recording is read", async () => {
  const { hub, check, propose, recordings } = await recordingShop();
  await check(await propose(harmless, { branch: 'source' }));
  hub.startRun(9000, hub.dispatch()).path = '.github/workflows/baseline.yml';
  hub.addArtifact(9000, name, recordings()[0].content);
  expect(
    (await check(await propose({ ...harmless, '.github/workflows/baseline.yml': 'with:\n  mode: baseline\n' }))).paid,
  ).toBe(0);
});

test.each([
  ['may not be listed', (hub) => hub.deny('actions: read'), 'actions: read'],
  [
    'is damaged',
    (_, artifact) => Object.assign(artifact, { content: artifact.content.subarray(0, 50) }),
    'could not be read',
  ],
  ['is too large', (_, artifact) => Object.assign(artifact, { size_in_bytes: 2 ** 30 }), 'too large'],
])('if the recording %s, the check runs live and says why', async (_, spoil, why) => {
  const { hub, run, check, propose, recordings } = await recordingShop();
  await run(hub.schedule());
  spoil(hub, recordings()[0]);
  const { code, paid, report } = await check(await propose(invisible));
  expect([code, paid]).toEqual([0, 9]);
  expect(report.replay.notes.join()).toContain(why);
});

test('a recording that cannot be stored is a notice', async () => {
  const { hub, check, propose } = await recordingShop();
  hub.fillStorage();
  const { code, annotations } = await check(await propose(harmless));
  expect(code).toBe(0);
  expect(annotations).toContainEqual(
    expect.objectContaining({ name: 'notice', message: expect.stringContaining('The recording was not stored') }),
  );
});
