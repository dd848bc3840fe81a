import { expect, test } from 'vitest';
import { call, clis } from '../../agents/coding/clis.ts';
import { markdown } from '../../agents/coding/layouts.ts';
import { oneCase } from '../../agents/coding/one-case.ts';
import { runWith } from '../../real/real-cli.ts';

const pixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const pdf = Buffer.from('%PDF-1.4\n%%EOF\n');

test.each(clis)('$type keeps its history and its workspace from turn to turn', async (cli) => {
  const testCase = {
    messages: [
      { role: 'user', text: 'I am Kim.' },
      { role: 'assistant', text: 'Hello, Kim.' },
    ],
    attachments: ['evals/a.png'],
    allowed_tools: ['Bash'],
    max_turns: 2,
    turns: [
      { prompt: '/show it', checks: [{ skill_used: 'show' }, { command_ran: 'cat made' }, { command_not_ran: 'tee' }] },
      { prompt: 'And this?', attachments: ['evals/b.pdf'] },
    ],
  };
  const files = {
    'evals/a.png': Buffer.from(pixel, 'base64'),
    'evals/b.pdf': pdf,
    [`${cli.folder}/commands/show.md`]: markdown({ description: 'Shows.' }, 'Now show $ARGUMENTS.'),
  };
  const usage = { input_tokens: 1000, output_tokens: 10 };
  const replies = [
    cli.shell('echo plum | tee made'),
    { text: 'Made.' },
    cli.shell('cat made'),
    { text: 'Shown.' },
    { text: 'done' },
  ];
  const repo = oneCase({ type: cli.type }, { files, testCase });
  const { code, attempt, transcript, requests } = await runWith(
    repo,
    replies.map((reply) => ({ ...reply, usage })),
  );

  expect([code, attempt.reason]).toEqual([0, '']);
  expect(transcript.turns.map(({ usage }) => usage.input_tokens)).toEqual([2000, 2000, 1000]);
  expect(transcript.tool_calls[1].result).toContain('plum');
  const last = JSON.stringify(requests.at(-1).body.messages);
  expect(last).toMatch(
    /I am Kim\..*"assistant".*Hello, Kim\..*Do the task\..*Made\..*Now show it\..*Shown\..*And this\?/,
  );
  expect(last).toContain('"media_type":"image/png"');
  expect(last).toContain(pdf.toString('base64'));
});

test("claude-code keeps an MCP server's state from turn to turn", async () => {
  const server = `import { createInterface } from 'node:readline';
    let calls = 0;
    for await (const line of createInterface({ input: process.stdin })) {
      const { id, method, params } = JSON.parse(line);
      const result = {
        initialize: () => ({ ...params, capabilities: { tools: {} }, serverInfo: { name: 'docs', version: '1' } }),
        'tools/list': () => ({ tools: [{ name: 'count', inputSchema: { type: 'object' } }] }),
        'tools/call': () => ({ content: [{ type: 'text', text: String(++calls) }] }),
      }[method]?.();
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: result ?? {} }));
    }`;
  const [{ type, mcp, mcpTool }] = clis;
  const agent = { type, harness: ['.mcp.json', 'tools'], allowed_tools: [mcpTool('count')] };
  const repo = oneCase(agent, { files: { ...mcp, 'tools/docs.mjs': server }, testCase: { turns: ['Again.'] } });
  const count = call(mcpTool('count'), {});
  const { transcript } = await runWith(repo, [count, 'One.', count, 'done']);
  expect(transcript.tool_calls.map(({ result }) => result)).toEqual(['1', '2']);
});
