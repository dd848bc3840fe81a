import type { AgentType } from '../agent-type.ts';
import type { HttpDefinition } from './definition.ts';
import { findHttpProblems, httpSchema } from './definition.ts';
import { listPlaceholders, parseBody } from './template.ts';

export const httpType: AgentType<HttpDefinition> = {
  schema: httpSchema,
  defaultHarness: ['**'],
  fileKeys: [],
  listCommands: ({ start }) => [start],
  findProblems: findHttpProblems,
  callsModel: false,
  can(definition) {
    const used = listPlaceholders([definition.url, definition.headers, parseBody(definition.body)]);
    return {
      turns: used.includes('messages') || used.includes('conversation_id'),
      messages: used.includes('messages'),
      attachments: used.includes('attachments'),
      state: definition.transcript !== undefined,
    };
  },
  runsAtCommit: ({ start }) => start !== undefined,
  create: async (definition, context) => (await import('./client.ts')).createHttpAgent(definition, context),
};
