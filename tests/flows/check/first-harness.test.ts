// An agent's first `harness` is compared with the default that the agent really had.

import { expect, test } from 'vitest';
import { inlineAgent } from '../../support/inline-agent.ts';
import { project } from '../../support/project.ts';
import { codes, toyCase } from '../../support/toy.ts';

const code = { type: 'module', module: 'main.mjs' };

test.each([
  ['app', ['**'], ['weakening bot.harness']],
  ['app', ['../**'], []],
  ['.', ['**'], []],
])('in the project %s, `harness: %j` gives %j', async (root, harness, reasons) => {
  const configure = (agent) => ({ [`${root}/evals/passbar.yaml`]: { baseline_runs: 2, agents: { bot: agent } } });
  const repo = project({
    ...configure(code),
    [`${root}/main.mjs`]: inlineAgent(`export default () => 'ok';`),
    [`${root}/evals/cases/a.json`]: toyCase('a'),
  });
  repo.commit();
  await repo.cli(['baseline', '-C', root]);
  repo.commit();
  repo.git('switch', '-qc', 'change');
  repo.write(configure({ ...code, harness }));
  const record = (...flags) => repo.cli(['baseline', '-C', root, '--new', '--base', 'main', ...flags]);
  const check = async () => codes((await repo.report(['check', '-C', root, '--base', 'main'])).report);
  await record();
  expect(await check()).toEqual(reasons);
  await record('--note', 'why');
  expect(await check()).toEqual([]);
});
