import { expect, test } from 'vitest';
import { harmless, shop } from './shop.ts';

test('a bad input or event fails the step with what to do, before any model call', async () => {
  const { hub, propose, run, modelRequests } = await shop();
  const event = hub.pullRequest(await propose(harmless));
  const mistakes = [
    [event, { mode: 'chek' }, /`mode` is "chek".*check, accept, drift, baseline/],
    [hub.dispatch(), {}, /`mode` is empty/],
    [event, { scripted: 'yes' }, /`scripted` is "yes".*true, false/],
    [event, { shard: '5/4' }, /not a shard/],
    [event, { 'working-directory': 'nowhere' }, /`working-directory` is "nowhere"/],
    [event, { evals: 'evlas' }, /evlas/],
    [{ ...event, name: 'pull_request_target' }, { mode: 'check' }, /does not run on `pull_request_target`/],
    [event, { mode: 'baseline', note: 'why' }, /only when someone dispatches it/],
  ];

  for (const [trigger, inputs, advice] of mistakes) {
    const { code, outputs, summary } = await run(trigger, { inputs });
    expect({ code, outputs, summary }).toEqual({
      code: 1,
      outputs: { verdict: 'inconclusive' },
      summary: expect.stringMatching(advice),
    });
  }
  expect(modelRequests).toEqual([]);
});
