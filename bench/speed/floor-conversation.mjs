// The floor for a conversation: the SDK's usual tool loop, with the tools in this process.
import Anthropic from '@anthropic-ai/sdk';
import createTools from './orders.mjs';

const [attempts, concurrency] = process.argv.slice(2).map(Number);
const client = new Anthropic();
const runners = Object.fromEntries(createTools().map(({ name, run }) => [name, run]));
const tools = createTools().map(({ run: _run, ...tool }) => tool);
let started = 0;
let passes = 0;

async function answer(messages) {
  const { content } = await client.messages.create({ model: 'claude-sonnet-5-6', max_tokens: 1024, tools, messages });
  messages.push({ role: 'assistant', content });
  const results = content
    .filter(({ type }) => type === 'tool_use')
    .map(({ id, name, input }) => ({
      type: 'tool_result',
      tool_use_id: id,
      content: JSON.stringify(runners[name](input)),
    }));
  if (results.length === 0) return content[0].text;
  messages.push({ role: 'user', content: results });
  return answer(messages);
}

async function work() {
  while (started < attempts) {
    const messages = [{ role: 'user', content: `Question ${started++}` }];
    await answer(messages);
    messages.push({ role: 'user', content: 'And the other order?' });
    if ((await answer(messages)).includes('ok')) passes += 1;
  }
}

await Promise.all(Array.from({ length: concurrency }, work));
console.log(passes);
