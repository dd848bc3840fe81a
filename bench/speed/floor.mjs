// The least that any tool must do: ask the SDK, so many at once, and look at each answer.
import Anthropic from '@anthropic-ai/sdk';

const [attempts, concurrency] = process.argv.slice(2).map(Number);
// Enough retries that the floor, too, loses nothing to a 429.
const client = new Anthropic({ maxRetries: 8 });
let started = 0;
let passes = 0;

async function work() {
  while (started < attempts) {
    const messages = [{ role: 'user', content: `Question ${started++}` }];
    const reply = await client.messages.create({ model: 'claude-sonnet-5-6', max_tokens: 1024, messages });
    if (reply.content[0].text.includes('ok')) passes += 1;
  }
}

await Promise.all(Array.from({ length: concurrency }, work));
console.log(passes);
