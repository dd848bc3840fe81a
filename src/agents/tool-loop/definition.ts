import Type, { type Static } from 'typebox';
import type { AgentDefinition } from '../../core/agent.ts';
import type { Problem } from '../../core/errors.ts';
import { type Document, getPart, problemAt } from '../../documents/document.ts';
import { flag, mappingOf, text, wholeNumber } from '../../documents/schema/builders.ts';
import { findHeaderProblems, headersKey } from '../../documents/schema/http.ts';
import { findMcpProblems, mcpServersKey } from '../../tools/mcp/settings.ts';
import { commonKeys, modelKeys } from '../keys.ts';

export const toolLoopKeys = {
  model: Type.String({ minLength: 1, description: 'The model to ask.' }),
  system: text("The system prompt's file."),
  tools: text('A JavaScript or TypeScript module of tools.'),
  mcp_servers: mcpServersKey,
  max_tokens: wholeNumber(
    1,
    "The most tokens in a reply, thinking included. Default: 32,000 from Claude 4 on, else 8,192; for `openai`, the server's.",
  ),
  request: Type.Optional(mappingOf(Type.Unknown(), 'More fields for every request, such as `thinking`.')),
  headers: headersKey,
  json_in_prompt: flag('Ask for structured output in the prompt.'),
  ...modelKeys,
  ...commonKeys,
};

export type ToolLoopDefinition = Static<Type.TObject<typeof toolLoopKeys>> &
  Pick<AgentDefinition, 'type' | 'hidden_tools' | 'system_message'>;

/** The fields of a request that passbar writes itself, with what to do instead. */
const ownFields = {
  model: 'Set `model` on the agent.',
  system: 'Put the system prompt in a file, and name that under `system`.',
  messages: 'Give earlier messages in the case, under `messages`.',
  instructions: 'Put the system prompt in a file, and name that under `system`.',
  input: 'Give earlier messages in the case, under `messages`.',
  tools: 'Use `tools` or `mcp_servers` on the agent.',
  mcp_servers: 'Move it out of `request`.',
  stream: 'Remove it. passbar waits for the whole reply.',
};

export function* findToolLoopProblems(
  { request = {}, headers, mcp_servers }: ToolLoopDefinition,
  document: Document,
): Generator<Problem> {
  for (const [field, fix] of Object.entries(ownFields)) {
    const place = getPart(document, 'request', field);
    if (Object.hasOwn(request, field)) yield problemAt(place, `\`${place.name}\` cannot be set.`, fix);
  }
  yield* findHeaderProblems(headers, getPart(document, 'headers'));
  yield* findMcpProblems(mcp_servers, getPart(document, 'mcp_servers'));
}
