import Type, { type Static } from 'typebox';
import { choice, closed, flag, text } from '../../documents/schema/builders.ts';
import type { Provider } from '../../models/model.ts';
import type { AgentType } from '../agent-type.ts';
import type { ToolLoopDefinition } from './definition.ts';
import { findToolLoopProblems, toolLoopKeys } from './definition.ts';

const listServers = ({ mcp_servers = {} }: ToolLoopDefinition) => Object.values(mcp_servers);

/** A type of agent that runs the tool loop on one provider's API. */
function defineToolLoopType<Schema extends Type.TObject>(
  schema: Schema,
  loadProvider: (definition: Static<Schema>) => Promise<Provider>,
): AgentType<Static<Schema> & ToolLoopDefinition> {
  return {
    schema,
    defaultHarness: ['**'],
    runsCode: (definition) => definition.tools !== undefined || listServers(definition).length > 0,
    fileKeys: ['system', 'tools', 'output_schema'],
    listCommands: (definition) => listServers(definition).map(({ command }) => command),
    findProblems: findToolLoopProblems,
    callsModel: true,
    can: ({ tools }) => ({ messages: true, attachments: true, state: tools !== undefined }),
    // The change may have altered a remote server too. The base would then fail with it, and that would look like drift.
    runsAtCommit: (definition) => listServers(definition).every(({ url }) => url === undefined),
    async openToolList({ tools, mcp_servers }, options) {
      if (mcp_servers) return undefined;
      const source = tools ? (await import('../../tools/module.ts')).openModuleTools(tools, options) : undefined;
      return {
        async list(attempt) {
          const toolbox = await source?.open(attempt);
          await toolbox?.close();
          return toolbox?.tools.map(({ name }) => name) ?? [];
        },
        close: async () => source?.close(),
      };
    },
    listTools: async (...args) => (await import('./tools.ts')).listTools(...args),
    create: async (definition, context) =>
      (await import('./loop.ts')).createToolLoopAgent(await loadProvider(definition), definition, context),
  };
}

export const anthropicType = defineToolLoopType(
  closed({
    type: Type.Literal('anthropic'),
    ...toolLoopKeys,
    provider: choice(
      ['anthropic', 'bedrock', 'bedrock-mantle', 'vertex', 'foundry'],
      '`anthropic` (the default), `bedrock`, `bedrock-mantle`, `vertex` or `foundry`.',
    ),
    cache: flag('Use the prompt cache. Default: true.'),
  }),
  async (definition) => (await import('../../models/anthropic/provider.ts')).createAnthropicProvider(definition),
);

export const openaiType = defineToolLoopType(
  closed({
    type: Type.Literal('openai'),
    ...toolLoopKeys,
    api: choice(['responses', 'chat'], '`responses` (the default at OpenAI) or `chat`.'),
    base_url: text("Usually ends in `/v1`. Default: `OPENAI_BASE_URL`, or OpenAI's."),
    api_key_env: text("The key's variable. Default: `OPENAI_API_KEY`."),
  }),
  async (definition) => (await import('../../models/openai/provider.ts')).createOpenAiProvider(definition),
);
