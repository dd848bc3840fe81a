import type { AgentType } from '../agent-type.ts';
import type { HttpDefinition } from './definition.ts';
import { findHttpProblems, httpSchema, listUsed, sendsHistory } from './definition.ts';

export const httpType: AgentType<HttpDefinition> = {
  schema: httpSchema,
  defaultHarness: ['**'],
  fileKeys: [],
  listCommands: ({ start }) => [start],
  findProblems: findHttpProblems,
  callsModel: false,
  can: (definition) => ({
    messages: sendsHistory(definition),
    attachments: listUsed(definition).includes('attachments'),
    state: definition.transcript !== undefined,
  }),
  runsAtCommit: ({ start }) => start !== undefined,
  create: async (definition, context) => (await import('./client.ts')).createHttpAgent(definition, context),
};
