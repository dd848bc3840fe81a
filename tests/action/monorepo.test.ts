import { expect, test } from 'vitest';
import { config, shop } from './shop.ts';

const tools = "import { check } from '../../../shared/db.mjs'; export default () => check() ?? [];";

test('a broken import above the project root fails the check', async () => {
  const files = {
    'evals/passbar.yaml': {
      ...config,
      confirm: 0,
      agents: { shop: { ...config.agents.shop, tools: 'agent/tools.mjs' } },
    },
    'agent/tools.mjs': tools,
    '../../shared/db.mjs': 'export const check = () => {};',
  };
  const { hub, propose, run, checkout } = await shop({ dir: 'teams/billing', files });
  const event = hub.pullRequest(await propose({ '../../shared/db.mjs': '', '../other/a.md': '' }));
  const workspace = checkout(event.sha);

  const { report, summary } = await run(event, { workspace });

  expect(report).toMatchObject({ verdict: 'fail', triggers: ['../../shared/db.mjs'], ignored: ['../other/a.md'] });
  expect(summary).toContain('../other/a.md');
});
