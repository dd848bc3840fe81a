import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { actionFile } from '../support/action.ts';
import { repoRoot } from '../support/project.ts';
import { harmless, shop } from './shop.ts';

test('the reference tables say what action.yml says', () => {
  const page = readFileSync(join(repoRoot, 'docs/reference/action.md'), 'utf8');
  const table = (heading) =>
    page
      .split(`## ${heading}\n`)[1]
      .split('\n## ')[0]
      .match(/^\| `.*/gm);
  const code = (text) => (text ? `\`${text}\`` : '');

  expect(table('Inputs')).toEqual(
    Object.entries(actionFile.inputs).map(
      ([name, it]) => `| ${code(name)} | ${code(it.default)} | ${it.description} |`,
    ),
  );
  expect(table('Outputs')).toEqual(
    Object.entries(actionFile.outputs).map(([name, it]) => `| ${code(name)} | ${it.description} |`),
  );
});

test('a bad input or event fails the step with what to do, before any model call', async () => {
  const { hub, propose, run, modelRequests } = await shop();
  const event = hub.pullRequest(await propose(harmless));
  const mistakes = [
    [event, { mode: 'chek' }, /`mode` is "chek".*check, drift, baseline/],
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
