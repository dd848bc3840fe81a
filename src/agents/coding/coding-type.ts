import Type from 'typebox';
import { closed } from '../../documents/schema/builders.ts';
import type { AgentType } from '../agent-type.ts';
import type { CodingCli } from './cli.ts';
import type { CodingDefinition } from './definition.ts';
import { codingKeys } from './definition.ts';

export const defineCodingType = (cli: CodingCli): AgentType<CodingDefinition> => ({
  schema: closed({ type: Type.Literal(cli.type), ...codingKeys, ...cli.keys }),
  defaultHarness: cli.defaultHarness,
  fileKeys: ['output_schema'],
  callsModel: true,
  can: () => ({ messages: true, attachments: true, state: false }),
  modelFamily: cli.modelFamily,
  defaultConcurrency: cli.defaultConcurrency,
  cli,
  // A case may allow other tools than its agent does.
  openToolList: async (definition) => ({
    list: async ({ options }) => cli.listTools({ ...definition, ...options }),
    async close() {},
  }),
  create: async (definition, context) =>
    (await import('./coding-agent.ts')).createCodingAgent(cli, definition, context),
});
