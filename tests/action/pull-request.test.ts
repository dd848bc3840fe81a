import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { harmful, harmless, shop } from './shop.ts';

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
  const [red] = await hub.comments(number);
  for (const text of [red.body, blocked.summary]) {
    expect(text).toMatch(/failed: refund flipped/);
    expect(text).toMatch(/\| Category \| Bar \| Baseline \| This pull request/);
    expect(text).toContain('I ignored refund');
  }

  push('topic', harmless);
  const passed = await check(number);

  expect(passed).toMatchObject({ code: 0, outputs: { verdict: 'pass', flips: '0' }, annotations: [] });
  expect(await hub.comments(number)).toMatchObject([{ id: red.id, body: expect.stringContaining('3 of 3 cases') }]);
});
