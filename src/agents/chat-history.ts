import type { Attachment, AttemptContext, ChatMessage, Conversation } from '../core/agent.ts';
import type { Transcript } from '../core/transcript.ts';
import { addRoleInstructions } from './structured-output.ts';

/** All that an agent with no memory of its own needs for one turn. */
export interface TurnRequest {
  prompt: string;
  /** Counts from 1. */
  turn: number;
  /** What was said before `prompt`. */
  messages: ChatMessage[];
  attachments: Attachment[];
}

/** Remembers the conversation for an agent that is called anew in each turn. */
export function sendWithHistory(
  { messages: earlier = [], role, simulating }: AttemptContext,
  call: (request: TurnRequest) => Promise<Transcript>,
): Conversation['send'] {
  let messages = earlier;
  let turn = 0;
  return async ({ prompt, attachments = [] }) => {
    if (simulating) {
      // A program gives the user's message as plain text, so it is not asked for JSON.
      const { turn, messages } = simulating;
      return call({ prompt: `${role?.instructions}\n\n${prompt}`, turn, messages, attachments });
    }
    const reply = await call({ prompt: addRoleInstructions(prompt, role), turn: ++turn, messages, attachments });
    const sent: ChatMessage = { role: 'user', text: prompt, ...(attachments.length > 0 && { attachments }) };
    messages = [...messages, sent, { role: 'assistant', text: reply.answer }];
    return reply;
  };
}
