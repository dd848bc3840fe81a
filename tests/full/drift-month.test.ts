import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { everythingIn, heldOut, marker, scheduledShop } from '../flows/drift/watched-shop.ts';

test('a month of nights gives exactly these issues and comments, and gives no hold-out away', async () => {
  const { hub, night, world, repo, env, history } = await scheduledShop({ holdouts: 'sealed' });
  const posts = [];
  const verdicts = [];
  const written = [];
  const nights = async (count) => {
    for (let n = 0; n < count; n++) {
      const before = hub.requests.length;
      const { outputs, log, summary, workspace } = await night({ inputs: { assignees: 'maintainer' } });
      verdicts.push(outputs.verdict[0]);
      written.push(log, summary, everythingIn(workspace.dir), everythingIn(dirname(outputs.report)));
      for (const { line, body } of hub.requests.slice(before)) {
        const [, verb, number, comment] = /^(POST|PATCH) \/issues\/?(\d*)(\/comments)?/.exec(line) ?? [];
        const what = comment ? 'comment on' : verb === 'POST' ? 'open' : body?.state === 'closed' ? 'close' : 'update';
        if (verb) posts.push(`night ${verdicts.length}: ${what} ${number}`.trim());
      }
    }
  };

  await nights(5);
  Object.assign(world, { model: 'claude-sonnet-5-7', wrong: ['a'] });
  await nights(2);
  const [opened] = await hub.issues();
  world.wrong = ['a', 'b'];
  await nights(2);
  world.wrong = [];
  await nights(6);
  world.reply = () => ({ status: 401 });
  await nights(3);
  const [, outage] = await hub.issues();
  world.reply = undefined;
  await nights(4);
  world.wrong = heldOut.slice(0, 3);
  await nights(3);
  const [, , slipping] = await hub.issues();
  expect(await repo.cli(['baseline', '--accept', 'all', '--note', 'accepted'], { env })).toMatchObject({ code: 0 });
  repo.commit('Re-baseline');
  hub.push();
  await nights(5);

  expect(verdicts.join('')).toBe('pppppffffppppppiiippppfffppppp');
  expect(posts).toEqual([
    'night 6: open',
    'night 7: update 1',
    'night 8: comment on 1',
    'night 8: update 1',
    'night 9: update 1',
    'night 10: comment on 1',
    'night 10: close 1',
    'night 16: open',
    'night 17: update 2',
    'night 18: update 2',
    'night 19: comment on 2',
    'night 19: close 2',
    'night 23: open',
    'night 24: update 3',
    'night 25: update 3',
    'night 26: comment on 3',
    'night 26: close 3',
  ]);

  expect(opened.title).toMatch(/^Drift in evals since \d{4}-\d\d-\d\d: 1 case fell$/);
  expect(opened.labels.map(({ name }) => name)).toEqual(['passbar-drift']);
  expect(opened.assignees.map(({ login }) => login)).toEqual(['maintainer']);
  expect(opened.body).toMatch(/`a`.* \| \d+ of \d+ \| 0 of \d+ \|/);
  expect(opened.body).toContain('changed from claude-sonnet-5-6 to claude-sonnet-5-7');
  expect(opened.body).toContain('Nothing in this repository changed.');
  expect(outage.title).toContain('not measured');
  expect(outage.body).toContain('401');
  expect(slipping.body).toContain('3 of 4 hold-outs now fail.');
  expect(slipping.body).toContain('passbar holdout promote');

  const comments = async (number) => (await hub.comments(number)).map(({ body }) => body);
  expect(await comments(1)).toEqual([
    expect.stringMatching(/New\s+- b now fails/),
    expect.stringContaining('back at baseline'),
  ]);
  expect(await comments(3)).toEqual([expect.stringContaining('A new baseline was recorded')]);

  expect(history().nights).toHaveLength(30);
  expect(hub.file('passbar-history', 'evals/badge.svg')).toContain('at baseline');
  expect(hub.file('passbar-history', 'evals/trend.svg').match(/<title>/g)).toHaveLength(30);
  expect(
    [...written, ...hub.requests.map(({ url, raw }) => url + raw)].filter((text) => text.includes(marker)),
  ).toEqual([]);
}, 600_000);
