import OpenAI, { APIError, type ClientOptions } from 'openai';
import { describeFetchError } from '../../system/http/fetch.ts';
import { ApiError, readRetryAfter } from '../api-errors.ts';
import { readBaseUrl, readVariable, requireKey } from '../endpoint.ts';
import { type Model, type ModelSettings, type Provider, sdkOptions } from '../model.ts';
import { renameDefinitions } from '../subschemas.ts';
import { chatCompletions } from '../wire/chat-completions.ts';
import type { RequestSettings } from '../wire/wire.ts';

/** The Chat Completions API, which OpenAI and most other servers offer, through OpenAI's SDK. */
export function createOpenAiProvider(settings: ModelSettings): Provider {
  return {
    credentials: 'OPENAI_API_KEY',
    // The API takes only the schema of an object.
    convertSchema: ({ $schema: _, ...schema }) => (schema.type === 'object' ? renameDefinitions(schema) : undefined),
    connectLive: async (context, transport) =>
      createModel(settings, {
        ...transport,
        apiKey: requireKey(context, settings.api_key_env ?? 'OPENAI_API_KEY'),
        baseURL: readBaseUrl(settings, context, 'OPENAI_BASE_URL') ?? 'https://api.openai.com/v1',
        organization: readVariable(context, 'OPENAI_ORG_ID') ?? null,
        project: readVariable(context, 'OPENAI_PROJECT_ID') ?? null,
      }),
    connectLane: ({ endpoint }) =>
      createModel(settings, { apiKey: endpoint.apiKey, baseURL: `${endpoint.baseUrl}/v1` }),
  };
}

function createModel(settings: ModelSettings, options: ClientOptions): Model {
  const client = new OpenAI({ ...sdkOptions, ...options });
  const isOpenAi = /(^|\.)(openai\.com|openai\.azure\.com)$/.test(new URL(client.baseURL).hostname);
  return {
    async generate(request, signal) {
      const params = chatCompletions.writeRequest(request, isOpenAi ? renameMaxTokens(settings) : settings);
      try {
        return chatCompletions.readReply(await client.chat.completions.create(params, { signal }));
      } catch (error) {
        throw toApiError(error);
      }
    },
  };
}

/** OpenAI's newer models refuse `max_tokens`, and many other servers know only that name. */
const renameMaxTokens = ({ model, max_tokens, request }: RequestSettings): RequestSettings => ({
  model,
  request: { max_completion_tokens: max_tokens, ...request },
});

function toApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  if (!(error instanceof APIError) || !error.status) return new ApiError({ message: describeFetchError(error) });
  const { status, code, message, headers } = error;
  return new ApiError({
    status,
    code: typeof code === 'string' ? code : undefined,
    message: message.replace(`${status} `, ''),
    retryAfterMs: readRetryAfter(headers),
  });
}
