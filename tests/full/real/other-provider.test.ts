import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { oneCase, runOnce } from '../../agents/coding/one-case.ts';
import { pinnedPath } from '../../real/real-cli.ts';

/** A loopback Chat Completions API that always says the same. */
async function chatApi(content) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ authorization: request.headers.authorization, ...(await json(request)) });
    const chunk = {
      choices: [{ index: 0, delta: { role: 'assistant', content }, finish_reason: 'stop' }],
      usage: { prompt_tokens: 100, completion_tokens: 10 },
    };
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests };
}

test('through opencode, the judge comes from another model family', async () => {
  const api = await chatApi(JSON.stringify({ answers: [{ evidence: 'It says so.', answer: 'yes' }] }));
  const judge = { type: 'opencode', model: 'deepseek/deepseek-chat', base_url: api.url };
  const repo = oneCase(
    { type: 'command', command: ['echo', 'done'] },
    { config: { judge }, testCase: { must_mention: ['that it is done'] } },
  );
  const { attempt } = await runOnce(repo, { ...pinnedPath, DEEPSEEK_API_KEY: 'dummy-deepseek-key' });
  expect(attempt).toMatchObject({ outcome: 'pass', judge: { model: judge.model, tokens: 110 } });
  expect(api.requests).toMatchObject([{ model: 'deepseek-chat', authorization: 'Bearer dummy-deepseek-key' }]);
});
