import { mkdirSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scheduledShop, watchedShop } from '../flows/drift/watched-shop.ts';

test('runs that race lose no night, and the lock of one that died is taken over', async () => {
  const { repo, env } = await watchedShop();
  mkdirSync(repo.path('nights.json.lock'));
  utimesSync(repo.path('nights.json.lock'), 0, 0);
  await repo.cli(['drift', '--history', 'nights.json'], { env });
  await Promise.all([1, 2, 3].map(() => repo.cli(['drift', '--history', 'nights.json'], { env })));
  expect(repo.json('nights.json').nights).toHaveLength(4);
});

test('two runs that race keep both nights and one open issue', async () => {
  const { hub, night, world, history } = await scheduledShop();
  world.wrong = ['a'];
  // Each run is held at the step where it could lose the other's work, until both are there.
  for (const on of [/^POST \/git\/refs$/, /^POST \/issues$/]) {
    const waiting = [];
    const before = () => new Promise((go) => waiting.push(go) === 2 && waiting.map((each) => each()));
    hub.fault({ on, times: 2, before });
  }
  const runs = await Promise.all([night(), night()]);

  expect(runs.map(({ outputs }) => outputs.issue)).toEqual(['1', '1']);
  expect(history().nights).toHaveLength(2);
  expect((await hub.issues()).map(({ state }) => state)).toEqual(['open', 'closed']);
});
