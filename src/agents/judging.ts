import type { AttemptRequest } from './agent.ts';

/** The whole request as one text, for an agent that has no system prompt of ours to judge by. */
export function promptWithInstructions({ prompt, judging }: AttemptRequest): string {
  if (!judging) return prompt;
  const format = `Reply with one JSON object that follows this schema:\n${JSON.stringify(judging.schema)}`;
  return [judging.instructions, format, prompt].join('\n\n');
}
