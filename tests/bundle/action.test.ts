import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { harmful, harmless, shop } from '../action/shop.ts';
import { heldOut, scheduledShop } from '../flows/drift/watched-shop.ts';

test('check mode blocks a harmful change, and passes once baseline mode has recorded it', async () => {
  const { hub, propose, run, check } = await shop();
  const number = await propose(harmful);

  const blocked = await check(number, { inputs: { junit: 'junit.xml' } });

  expect(blocked).toMatchObject({ code: 1, outputs: { verdict: 'fail', flips: '1' } });
  expect(blocked.annotations).toContainEqual(expect.objectContaining({ name: 'error', file: 'agent/system.md' }));
  expect(blocked.workspace.read('junit.xml')).toContain('<failure');
  for (const text of [
    blocked.summary,
    readFileSync(blocked.outputs.html, 'utf8'),
    (await hub.comments(number))[0].body,
  ])
    expect(text).toContain('I ignored refund');

  const recorded = await run(hub.dispatch('topic'), {
    inputs: { mode: 'baseline', note: 'Refunds have moved.', accept: 'refund' },
  });

  expect(recorded).toMatchObject({ code: 0, outputs: { commit: hub.head('topic') } });
  expect(await check(number)).toMatchObject({ code: 0, report: { approvals: [{ confirmed: true }] } });
});

test('drift mode opens an issue for sealed hold-outs that fall, and closes it when they are back', async () => {
  const { hub, night, world, history } = await scheduledShop({ holdouts: 'sealed' });

  world.wrong = heldOut;
  expect(await night()).toMatchObject({ code: 1, outputs: { verdict: 'fail', issue: '1' } });
  world.wrong = [];
  expect(await night()).toMatchObject({ code: 0, outputs: { verdict: 'pass' } });

  expect(await hub.issues()).toMatchObject([{ state: 'closed' }]);
  expect(history().nights.map(({ status }) => status)).toEqual(['alert', 'quiet']);
});

test('a bad input fails the step', async () => {
  const { hub, run } = await shop({ baseline: false });
  expect(await run(hub.dispatch(), { inputs: { mode: 'chek' } })).toMatchObject({
    code: 1,
    outputs: { verdict: 'inconclusive' },
  });
});

test('SIGTERM half-way gives a partial report and a comment, and no pass', async () => {
  const { hub, model, propose, check } = await shop();
  const number = await propose(harmless);
  model.reply = ({ prompt }) => {
    if (prompt === 'refund') running.child.kill('SIGTERM');
    return prompt === 'refund' ? { fault: 'hang' } : 'ok';
  };

  const running = check(number);
  const result = await running;

  expect(result).toMatchObject({ code: 1, outputs: { verdict: 'inconclusive' } });
  expect(result.report.rows.find(({ id }) => id === 'refund').status).toBe('not_run');
  expect((await hub.comments(number))[0].body).toContain('cancelled');
});
