import { expect, onTestFinished, test } from 'vitest';
import { serveOnLoopback } from '../../../src/models/gateway/server.ts';
import { writeEvent } from '../../../src/models/wire/wire.ts';
import { markdown } from '../../agents/coding/layouts.ts';
import { oneCase, runOnce } from '../../agents/coding/one-case.ts';
import { pinnedPath, runWith } from '../../real/real-cli.ts';
import { project } from '../../support/project.ts';

const type = 'codex';
const skill = {
  '.agents/skills/notes/SKILL.md': markdown({ name: 'notes', description: 'Writes notes.' }, 'Be brief.'),
};

test('the commands that a model runs from its own JavaScript are seen, and find no key', async () => {
  const input = `for (const cmd of ['cat .agents/skills/notes/SKILL.md', 'env; cat ~/.codex/config.toml', 'git push'])
    text(await tools.exec_command({ cmd }));`;
  const items = [
    { type: 'custom_tool_call', call_id: 'one', name: 'exec', input },
    { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'done' }] },
  ];
  const sent = [];
  const api = await serveOnLoopback(async ({ headers, body }) => {
    const item = items[sent.push({ key: headers.authorization, body: `${body}` }) - 1];
    const events = [
      writeEvent('response.output_item.done', { item }),
      writeEvent('response.completed', { response: { id: 'a' } }),
    ];
    return { status: 200, headers: { 'content-type': 'text/event-stream' }, body: events };
  });
  onTestFinished(api.close);
  const testCase = { checks: [{ skill_used: 'notes' }, { command_not_ran: 'git push' }] };
  const repo = oneCase({ type, allowed_tools: ['Bash'], base_url: api.url }, { files: skill, testCase });
  const { attempt, transcript } = await runOnce(repo, { ...pinnedPath, CODEX_API_KEY: 'dummy-codex-key' });

  expect(attempt).toMatchObject({ outcome: 'fail', reason: 'it ran "git push"' });
  expect(transcript.tool_calls.map(({ name }) => name)).toEqual(Array(3).fill('exec_command'));
  expect(sent[1]).toEqual({ key: 'Bearer dummy-codex-key', body: expect.stringContaining('PATH=') });
  expect(sent[1].body).not.toContain('dummy-codex-key');
});

test('it takes a picture, and judges', async () => {
  const png = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
  const repo = oneCase(
    { type },
    {
      files: { 'evals/dot.png': Buffer.from(png, 'base64'), 'AGENTS.md': 'Always be polite.' },
      testCase: { attachments: ['evals/dot.png'], must_mention: ['that it is done'] },
      config: { judge: { type } },
    },
  );
  const verdict = { json: { answers: [{ evidence: 'It says so.', answer: 'yes' }] } };
  const { attempt, requests } = await runWith(repo, ['done', verdict]);
  expect(attempt.outcome).toBe('pass');
  const [agent, judge] = requests.map(({ body }) => JSON.stringify(body));
  expect(agent).toContain('data:image/png');
  expect(judge).not.toMatch(/Always be polite|### `exec_command`/);
});

test('what init writes for it passes with no key', async () => {
  const repo = project({ ...skill, 'AGENTS.md': 'Always run the tests before you commit.', '.codex/config.toml': '' });
  repo.commit();
  await repo.cli(['init'], { env: pinnedPath });
  const { code, stdout, stderr } = await repo.cli(['run', '--scripted', '--runs', '1'], { env: pinnedPath });
  expect(repo.read('evals/passbar.yaml')).toContain('type: codex');
  expect(code, stdout + stderr).toBe(0);
});
