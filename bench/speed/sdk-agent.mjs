// The floor's request, as a module agent.
import { writeFileSync } from 'node:fs';
import Anthropic from '@anthropic-ai/sdk';

const client = new Anthropic({ maxRetries: 8 });
let attempts = 0;

export default async ({ prompt }) => {
  const messages = [{ role: 'user', content: prompt }];
  const reply = await client.messages.create({ model: 'claude-sonnet-5-6', max_tokens: 1024, messages });
  // passbar kills this process at the end, so it cannot report its memory as it exits.
  if (attempts++ % 20 === 0)
    writeFileSync(`${process.env.USAGE_FOLDER}/${process.pid}`, JSON.stringify(process.resourceUsage()));
  return reply.content[0].text;
};
