// An agent's first `harness` is compared with the default that the agent really had.

import { expect, onTestFinished, test } from 'vitest';
import { inlineAgent } from '../../support/inline-agent.ts';
import { messagesApi } from '../../support/messages-api.ts';
import { project } from '../../support/project.ts';
import { codes, toy, toyCase } from '../../support/toy.ts';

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

test('an agent that only names files needs no approval for its first globs', async () => {
  const { env, close } = await messagesApi(() => 'ok');
  onTestFinished(close);
  const agent = { type: 'anthropic', model: 'claude-sonnet-5-6' };
  const repo = toy({ cases: ['a'], config: { baseline_runs: 2, agents: { toy: agent } } });
  await repo.cli(['baseline'], { env });
  repo.commit();
  repo.git('switch', '-qc', 'change');
  repo.configure({ agents: { toy: { ...agent, harness: ['agent/**'] } } });
  expect((await repo.cli(['baseline', '--new', '--base', 'main'], { env })).code).toBe(0);
  expect((await repo.cli(['check', '--base', 'main'], { env })).code).toBe(0);
});
