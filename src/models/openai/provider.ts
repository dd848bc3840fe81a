import OpenAI, { APIError, type ClientOptions } from 'openai';
import { describeFetchError } from '../../system/http/fetch.ts';
import { isMapping } from '../../text/values.ts';
import { ApiError, readRetryAfter } from '../api-errors.ts';
import { readBaseUrl, readVariable, requireKey } from '../endpoint.ts';
import { type Model, type ModelSettings, type Provider, sdkOptions } from '../model.ts';
import { renameDefinitions } from '../subschemas.ts';
import { toParams, toReply } from './messages.ts';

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
    connectLane: ({ env }) => createModel(settings, { apiKey: env.OPENAI_API_KEY, baseURL: env.OPENAI_BASE_URL }),
  };
}

function createModel(settings: ModelSettings, options: ClientOptions): Model {
  const client = new OpenAI({ ...sdkOptions, ...options });
  // OpenAI's newer models refuse `max_tokens`, and many other servers know only that name.
  const isOpenAi = /(^|\.)(openai\.com|openai\.azure\.com)$/.test(new URL(client.baseURL).hostname);
  return {
    async generate(request, signal) {
      const params = toParams(request, settings, isOpenAi ? 'max_completion_tokens' : 'max_tokens');
      try {
        const completion = await client.chat.completions.create(params, { signal });
        refuseErrorBody(completion);
        return toReply(completion);
      } catch (error) {
        throw toApiError(error);
      }
    },
  };
}

/** A router that has already sent status 200 reports its provider's error in the body. */
function refuseErrorBody(body: unknown): void {
  if (!isMapping(body) || !isMapping(body.error)) return;
  const { code, message } = body.error;
  throw new ApiError({ status: typeof code === 'number' ? code : undefined, message: String(message) });
}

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
