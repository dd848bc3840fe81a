import { APIError } from '@anthropic-ai/sdk';
import type { MessageCreateParamsNonStreaming as Params } from '@anthropic-ai/sdk/resources/messages';
import { describeFetchError } from '../../system/http/fetch.ts';
import { ApiError, readFailure } from '../api-errors.ts';
import { type Model, type ModelSettings, type Provider, sdkOptions } from '../model.ts';
import { anthropicMessages } from '../wire/anthropic-messages.ts';
import { createAnthropicClient, type MessagesClient, type Platform, platforms } from './clients.ts';
import { createPromptCache } from './prompt-cache.ts';
import { convertSchema } from './schema.ts';

interface Settings extends ModelSettings {
  provider?: keyof typeof platforms;
  cache?: boolean;
}

/** The Messages API, through Anthropic's SDK for the platform that serves it. */
export function createAnthropicProvider(settings: Settings): Provider {
  const platform: Platform = platforms[settings.provider ?? 'anthropic'];
  const cache = settings.cache === false ? undefined : createPromptCache();

  const toModel = (client: MessagesClient): Model => ({
    waitForCache: cache?.wait,
    async generate(request, signal) {
      const send = (params: Params) => client.messages.create(params, { signal });
      const params = anthropicMessages.writeRequest(request, settings);
      try {
        return anthropicMessages.readReply(await (cache ? cache.send(params, send) : send(params)));
      } catch (error) {
        throw toApiError(error);
      }
    },
  });

  return {
    credentials: platform.credentials,
    convertSchema,
    connectLive: async (context, transport) =>
      toModel(await platform.createClient(settings, context, { ...sdkOptions, ...transport })),
    // A scripted run needs no cloud and no credentials, and every platform takes the same messages.
    connectLane: ({ endpoint }) => toModel(createAnthropicClient(endpoint)),
  };
}

function toApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  if (error instanceof APIError && error.status) {
    const { status, headers, message } = error;
    return new ApiError(readFailure(status, headers, JSON.stringify(error.error) ?? message.replace(`${status} `, '')));
  }
  // The SDKs of AWS and Google report missing credentials as a failed connection, and only this text tells the two apart.
  const hasNoCredentials = error instanceof APIError && /^Failed to \w+ [\w ]+ credentials/.test(error.message);
  return new ApiError({ code: hasNoCredentials ? 'no_credentials' : undefined, message: describeFetchError(error) });
}
