import { agent } from '../src/agent.ts';

export default async ({ prompt, messages, signal }) => {
  const chat = [...messages, { role: 'user', text: prompt }].map(({ role, text }) => ({ role, content: text }));
  return (await agent.generate({ messages: chat, abortSignal: signal })).text;
};
