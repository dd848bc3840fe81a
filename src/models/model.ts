import type { AgentContext, AttemptContext, Lane } from '../core/agent.ts';
import { createModelFetch } from '../system/http/fetch.ts';
import { fillHeaders } from '../system/http/variables.ts';
import { ApiError, isFiltered } from './api-errors.ts';
import type { ModelAccess } from './endpoint.ts';
import { withModelTape } from './model-tape.ts';
import { blameSilentApi, createRetrier } from './retries.ts';
import type { JsonSchema } from './subschemas.ts';
import type { ModelReply, ModelRequest, RequestSettings } from './wire/wire.ts';

/** No type of an SDK crosses this interface. */
export interface Model {
  /** Resolves once the API has cached this start of a request, or at once for the attempt that is to write it. */
  waitForCache?(prefix: Pick<ModelRequest, 'system' | 'tools'>): Promise<void>;
  generate(request: ModelRequest, signal: AbortSignal): Promise<ModelReply>;
}

/** The keys of an agent that every provider reads. */
export interface ModelSettings extends ModelAccess, RequestSettings {
  headers?: Record<string, string>;
}

/** The options of an SDK that decide how its requests travel. */
export interface Transport {
  fetch: typeof fetch;
  defaultHeaders: Record<string, string>;
}

/** passbar makes the retries and keeps the time itself. With no `timeout`, an SDK would apply its own of ten minutes. */
export const sdkOptions = { maxRetries: 0, timeout: 24 * 60 * 60 * 1000, logLevel: 'off' } as const;

/** One API for models, set up for one agent. Its models make one request for each call, and reject with an `ApiError`. */
export interface Provider {
  /** What the user should check when the API refuses the key, unless the agent sets `api_key_env`. */
  credentials: string;
  /** Returns the part of a JSON Schema that the API enforces, or undefined if the API cannot take the schema. */
  convertSchema(schema: JsonSchema): JsonSchema | undefined;
  /** Throws `RunStopped` when the key is missing. */
  connectLive(context: AgentContext, transport: Transport): Promise<Model>;
  connectLane(lane: Lane): Model;
}

/** Some APIs refuse a prompt with an error, where others reply with a refusal. */
function toRefusal(error: unknown): ModelReply {
  if (!(error instanceof ApiError && isFiltered(error.failure))) throw error;
  const nothing = { text: '', toolCalls: [], builtInCalls: [], original: undefined };
  return {
    ...nothing,
    stopReason: 'refusal',
    stopDetails: error.message,
    usage: { input_tokens: 0, output_tokens: 0 },
  };
}

/** An SDK appends its path to the whole base URL, so it must get the query apart. */
export function toAddressOptions(baseUrl: string | undefined) {
  const [, baseURL = baseUrl, query] = /^([^?#]+)\??([^#]*)/.exec(baseUrl ?? '') ?? [];
  return { baseURL, defaultQuery: Object.fromEntries(new URLSearchParams(query)) };
}

/** Gives each attempt its live or scripted model. All attempts share one back-off. */
export async function connectModel(
  provider: Provider,
  settings: ModelSettings,
  context: AgentContext,
): Promise<(attempt: AttemptContext) => Model> {
  const { name, clock, scripted } = context;
  const keyVariable = settings.api_key_env ?? provider.credentials;
  const retry = createRetrier({ name, model: settings.model, keyVariable }, clock);
  const withRetries = (model: Model): Model => {
    const send = blameSilentApi(retry, clock);
    return {
      ...model,
      generate: (request, signal) => send(() => model.generate(request, signal).catch(toRefusal), signal),
    };
  };
  const taped = (connect: (attempt: AttemptContext) => Model) => (attempt: AttemptContext) =>
    withModelTape(() => withRetries(connect(attempt)), settings, attempt.tape);
  if (scripted || context.replaying) return taped((attempt) => provider.connectLane(attempt.lane as Lane));
  const transport = {
    defaultHeaders: fillHeaders(settings.headers, context),
    fetch: createModelFetch(context.env),
  };
  const live = await provider.connectLive(context, transport);
  return taped(() => live);
}
