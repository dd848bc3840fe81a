import type { Transcript } from '../core/transcript.ts';
import { listReplyTexts } from '../core/turns.ts';

/** What an agent said in a case of one turn, apart from its answer. Messages before the prompt are examples, and not its own. */
export function listRemarks(prompt: string, transcript: Transcript): string[] {
  const { messages, answer } = transcript;
  const own = messages.slice(messages.findIndex(({ role, text }) => role === 'user' && text.includes(prompt)) + 1);
  return listReplyTexts({ ...transcript, messages: own }).filter(
    (text) => text !== answer && text !== JSON.stringify(answer),
  );
}
