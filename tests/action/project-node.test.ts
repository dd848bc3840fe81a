import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cleanEnv, project } from '../support/project.ts';
import { config, shop } from './shop.ts';

test("a module runs on the Node that the workflow put on the PATH, and not on the runner's", async () => {
  const tools = project({ node: `#!/bin/sh\nPROJECT_NODE=chosen exec '${process.execPath}' "$@"` });
  chmodSync(tools.path('node'), 0o755);
  const files = {
    'evals/passbar.yaml': { ...config, confirm: 0, agents: { shop: { type: 'module', module: 'agent.mjs' } } },
    'agent.mjs': 'export default () => "ok";',
  };
  const { propose, check } = await shop({ files });
  const number = await propose({ 'agent.mjs': 'export default () => process.env.PROJECT_NODE ? "ok" : "no";' });

  const chosen = await check(number, { env: { PATH: `${tools.dir}:${cleanEnv(tools.home).PATH}` } });
  const other = await check(number);

  expect([chosen.report.verdict, other.report.verdict]).toEqual(['pass', 'fail']);
});
