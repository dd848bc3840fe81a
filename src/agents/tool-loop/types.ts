import Type, { type Static } from 'typebox';
import { closed, flag, text, wholeNumber } from '../../documents/schema/builders.ts';
import type { Provider } from '../../models/model.ts';
import { type AgentType, commonKeys, modelKeys, modelName } from '../agent-type.ts';

const toolLoopKeys = {
  model: modelName,
  system: text('A file that contains the system prompt.'),
  tools: text('A .ts or .js module whose default export returns the tools.'),
  max_tokens: wholeNumber(1, 'The most tokens in one reply, thinking included.'),
  ...modelKeys,
  ...commonKeys,
};

export type ToolLoopDefinition = Static<Type.TObject<typeof toolLoopKeys>> & { type: string };

/** A type of agent that runs the tool loop on one provider's API. */
function defineToolLoopType<Schema extends Type.TObject>(
  schema: Schema,
  loadProvider: (definition: Static<Schema>) => Promise<Provider>,
): AgentType<Static<Schema> & ToolLoopDefinition> {
  return {
    schema,
    defaultHarness: ['**'],
    fileKeys: ['system', 'tools', 'output_schema'],
    callsModel: true,
    can: ({ tools }) => ({ turns: true, messages: true, attachments: true, state: tools !== undefined }),
    create: async (definition, context) =>
      (await import('./agent.ts')).createToolLoopAgent(await loadProvider(definition), definition, context),
  };
}

export const anthropicType = defineToolLoopType(
  closed({
    type: Type.Literal('anthropic'),
    ...toolLoopKeys,
    cache: flag('Cache the system prompt and tools. Default: true.'),
  }),
  async (definition) => (await import('../../models/anthropic/provider.ts')).createAnthropicProvider(definition),
);
