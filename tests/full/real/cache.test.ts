import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { clis } from '../../agents/coding/clis.ts';
import { markdown } from '../../agents/coding/layouts.ts';
import { oneCase } from '../../agents/coding/one-case.ts';
import { runWith } from '../../real/real-cli.ts';

const skill = markdown({ name: 'notes', description: 'Writes notes.' });

/** Makes two attempts, one after the other. `metadata` names the session, and is no part of the prompt. */
async function attemptTwice(cli, agent, replies) {
  const files = { [cli.rules]: 'Be careful.', [`${cli.folder}/skills/notes/SKILL.md`]: skill };
  const testCase = { setup: 'git commit --allow-empty -m Second', allowed_tools: ['Bash', 'Skill'] };
  const repo = oneCase({ type: cli.type, concurrency: 1, ...agent }, { files, testCase, config: { runs: 2 } });
  const { requests, code } = await runWith(repo, [...replies, ...replies]);
  expect(code).toBe(0);
  const bodies = requests.map(({ body: { metadata: _, ...body } }) => JSON.stringify(body).replace(/toolu_\w+/g, 'id'));
  return [bodies.slice(0, replies.length), bodies.slice(replies.length)];
}

test.each(clis)('$type: in the sandbox two attempts send the same requests, and share no file', async (cli) => {
  const look = cli.shell("sh -c 'ls mine ~/mine 2>&1; touch mine ~/mine; git log --oneline'");
  const [one, other] = await attemptTwice(cli, { sandbox: 'required' }, [cli.useSkill('notes'), look, 'done']);
  expect(other).toEqual(one);
  expect(other.at(-1).match(/No such file/g)).toHaveLength(2);
});

test('claude-code: without the sandbox, two attempts have the same tools and system prompt', async () => {
  const attempts = await attemptTwice(clis[0], { sandbox: 'off' }, ['done']);
  const [one, other] = attempts.map(([body]) => JSON.parse(body));
  expect([other.tools, other.system]).toEqual([one.tools, one.system]);
});

test('opencode asks the npm registry for nothing, also when the harness has a plugin', async () => {
  const asked = [];
  const registry = createServer((request, response) => response.writeHead(404).end(`${asked.push(request.url)}`));
  await once(registry.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => registry.close());
  const files = {
    '.opencode/skills/notes/SKILL.md': skill,
    '.opencode/plugins/a.js': 'export const A = async () => ({});',
  };
  const env = { npm_config_registry: `http://127.0.0.1:${registry.address().port}` };
  const { code, transcript } = await runWith(
    oneCase({ type: 'opencode', env: Object.keys(env) }, { files }),
    ['done'],
    env,
  );
  expect([code, asked, transcript.diff.files]).toEqual([0, [], []]);
});
