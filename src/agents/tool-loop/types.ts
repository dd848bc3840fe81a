import Type, { type Static } from 'typebox';
import type { AgentDefinition } from '../../core/agent.ts';
import type { Problem } from '../../core/errors.ts';
import { type Document, getPart, problemAt } from '../../documents/document.ts';
import { choice, closed, flag, mappingOf, text, wholeNumber } from '../../documents/schema/builders.ts';
import { findHeaderProblems, headersKey } from '../../documents/schema/http.ts';
import type { Provider } from '../../models/model.ts';
import { findMcpProblems, mcpServersKey } from '../../tools/mcp/settings.ts';
import type { AgentType } from '../agent-type.ts';
import { commonKeys, modelKeys } from '../keys.ts';

const toolLoopKeys = {
  model: Type.String({ minLength: 1, description: 'The model to ask.' }),
  system: text('A file that contains the system prompt.'),
  tools: text('A JavaScript or TypeScript module whose default export returns the tools.'),
  mcp_servers: mcpServersKey,
  max_tokens: wholeNumber(
    1,
    "The most tokens in one reply, thinking included. Default: for `anthropic`, 32,000 on Claude 4 and later, and otherwise 8,192; for `openai`, the server's.",
  ),
  request: Type.Optional(
    mappingOf(Type.Unknown(), 'More fields for every request, such as `thinking` or `tool_choice`.'),
  ),
  headers: headersKey,
  json_in_prompt: flag('Ask for structured output in the prompt, for an API that cannot enforce a schema.'),
  ...modelKeys,
  ...commonKeys,
};

export type ToolLoopDefinition = Static<Type.TObject<typeof toolLoopKeys>> &
  Pick<AgentDefinition, 'type' | 'hidden_tools'>;

/** The fields of a request that passbar writes itself, with what to do instead. */
const ownFields = {
  model: 'Set `model` on the agent.',
  system: 'Put the system prompt in a file, and name that under `system`.',
  messages: 'Give earlier messages in the case, under `messages`.',
  tools: 'Use `tools` or `mcp_servers` on the agent.',
  mcp_servers: 'Move it out of `request`.',
  stream: 'Remove it. passbar waits for the whole reply.',
};

function* findProblems(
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

const listServers = ({ mcp_servers = {} }: ToolLoopDefinition) => Object.values(mcp_servers);

/** A type of agent that runs the tool loop on one provider's API. */
function defineToolLoopType<Schema extends Type.TObject>(
  schema: Schema,
  loadProvider: (definition: Static<Schema>) => Promise<Provider>,
): AgentType<Static<Schema> & ToolLoopDefinition> {
  return {
    schema,
    defaultHarness: ['**'],
    fileKeys: ['system', 'tools', 'output_schema'],
    listCommands: (definition) => listServers(definition).map(({ command }) => command),
    findProblems,
    callsModel: true,
    can: ({ tools }) => ({ turns: true, messages: true, attachments: true, state: tools !== undefined }),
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
      (await import('./agent.ts')).createToolLoopAgent(await loadProvider(definition), definition, context),
  };
}

export const anthropicType = defineToolLoopType(
  closed({
    type: Type.Literal('anthropic'),
    ...toolLoopKeys,
    provider: choice(
      ['anthropic', 'bedrock', 'bedrock-mantle', 'vertex', 'foundry'],
      'Who serves the model: `anthropic` (the default), `bedrock`, `bedrock-mantle`, `vertex` or `foundry`.',
    ),
    cache: flag('Cache the system prompt, the tools and the conversation so far. Default: true.'),
  }),
  async (definition) => (await import('../../models/anthropic/provider.ts')).createAnthropicProvider(definition),
);

export const openaiType = defineToolLoopType(
  closed({
    type: Type.Literal('openai'),
    ...toolLoopKeys,
    base_url: text("The address of the API, usually ending in `/v1`. Default: `OPENAI_BASE_URL`, or else OpenAI's."),
    api_key_env: text('The variable that contains the key. Default: `OPENAI_API_KEY`.'),
  }),
  async (definition) => (await import('../../models/openai/provider.ts')).createOpenAiProvider(definition),
);
