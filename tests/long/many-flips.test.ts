import { expect, test } from 'vitest';
import { cases, config, harmless, shop } from '../action/shop.ts';

test('hundreds of long flips still fit in the comment and in ten annotations', async () => {
  const many = Array.from({ length: 200 }, (_, n) => ({ ...cases[0], id: `case-${n}` }));
  const literal = { ...config, runs: 1, baseline_runs: 1, confirm: 0 };
  const { hub, model, propose, check } = await shop({
    files: { 'evals/cases/shop.json': many, 'evals/passbar.yaml': literal },
  });
  model.reply = () => 'wrong '.repeat(200);
  const number = await propose(harmless);

  const result = await check(number);

  expect(result.outputs.flips).toBe('200');
  expect(result.annotations.filter(({ name }) => name === 'error')).toHaveLength(10);
  expect((await hub.comments(number))[0].body).toMatch(/fails too \(200 cases\)[\s\S]*left out to fit/);
});
