import OpenAI, { type ClientOptions } from 'openai';
import { describeFetchError } from '../../system/http/fetch.ts';
import { toMapping } from '../../text/values.ts';
import { ApiError, readFailure } from '../api-errors.ts';
import { readBaseUrl, readVariable, requireKey } from '../endpoint.ts';
import { type Model, type ModelSettings, type Provider, sdkOptions, toAddressOptions } from '../model.ts';
import { renameDefinitions } from '../subschemas.ts';
import { chatCompletions } from '../wire/chat-completions.ts';
import { responses } from '../wire/responses.ts';
import type { RequestSettings } from '../wire/wire.ts';

interface Settings extends ModelSettings {
  api?: 'responses' | 'chat';
}

/** The Responses API, or the Chat Completions API that most other servers offer too, through OpenAI's SDK. */
export function createOpenAiProvider(settings: Settings): Provider {
  return {
    credentials: 'OPENAI_API_KEY',
    // The API takes only the schema of an object.
    convertSchema: ({ $schema: _, ...schema }) => (schema.type === 'object' ? renameDefinitions(schema) : undefined),
    connectLive: async (context, transport) =>
      createModel(settings, {
        ...transport,
        apiKey: requireKey(context, settings.api_key_env ?? 'OPENAI_API_KEY'),
        ...toAddressOptions(readBaseUrl(settings, context, 'OPENAI_BASE_URL') ?? 'https://api.openai.com/v1'),
        organization: readVariable(context, 'OPENAI_ORG_ID') ?? null,
        project: readVariable(context, 'OPENAI_PROJECT_ID') ?? null,
      }),
    connectLane: ({ endpoint }) =>
      createModel(settings, { apiKey: endpoint.apiKey, baseURL: `${endpoint.baseUrl}/v1` }),
  };
}

/** The SDK keeps only the `error` key of a failure's body, and many servers have none. */
class Client extends OpenAI {
  protected override makeStatusError(status: number, body: object, text: string | undefined, headers: Headers): never {
    throw new ApiError(readFailure(status, headers, text ?? JSON.stringify(body)));
  }
}

/** The Responses API refuses these fields of a request. */
const chatFields =
  /^(reasoning_effort|max_(completion_)?tokens|response_format|verbosity|seed|stop|n|(frequency|presence)_penalty|logit_bias|logprobs|prediction|web_search_options|modalities|audio)$/;

/** OpenAI's current models take tools only on the Responses API, which few other servers have. */
function chooseApi({ api, request = {} }: Settings, hostname: string) {
  const isForChat =
    Object.keys(request).some((key) => chatFields.test(key)) || 'function' in toMapping(request.tool_choice);
  return api ?? (/(^|\.)api\.openai\.com$/.test(hostname) && !isForChat ? 'responses' : 'chat');
}

function createModel(settings: Settings, options: ClientOptions): Model {
  const client = new Client({ ...sdkOptions, ...options });
  const { hostname } = new URL(client.baseURL);
  const [wire, path] =
    chooseApi(settings, hostname) === 'chat' ? [chatCompletions, '/chat/completions'] : [responses, '/responses'];
  const isRenamed = wire === chatCompletions && /(^|\.)(openai\.com|openai\.azure\.com)$/.test(hostname);
  return {
    async generate(request, signal) {
      const body = wire.writeRequest(request, isRenamed ? renameMaxTokens(settings) : settings);
      try {
        return wire.readReply(await client.post(path, { body, signal }));
      } catch (error) {
        throw error instanceof ApiError ? error : new ApiError({ message: describeFetchError(error) });
      }
    },
  };
}

/** OpenAI's newer models refuse `max_tokens`, and many other servers know only that name. */
const renameMaxTokens = ({ model, max_tokens, request }: RequestSettings): RequestSettings => ({
  model,
  request: { max_completion_tokens: max_tokens, ...request },
});
