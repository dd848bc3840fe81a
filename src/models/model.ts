import type { AgentContext, Attachment, AttemptContext } from '../core/agent.ts';
import type { ToolSpec } from '../core/tools.ts';
import type { Usage } from '../core/transcript.ts';
import type { Endpoint } from '../core/user-code.ts';
import { findLiveEndpoint, getKeyVariable, type ModelAccess } from './endpoint.ts';
import { blameSilentApi, createRetrier } from './retries.ts';

type JsonSchema = Record<string, unknown>;

export interface ModelReply {
  text: string;
  toolCalls: { id: string; name: string; input: unknown }[];
  /** Why the model stopped, in the words of the Messages API: `end_turn`, `tool_use`, `max_tokens` and so on. */
  stopReason: string;
  /** Absent when the server reported none. */
  usage?: Usage;
  /** The model that really answered. */
  model?: string;
  /** The reply in the provider's own format. It is sent back unchanged, because models reject an edited history. */
  original: unknown;
}

export type ModelMessage =
  | { role: 'user'; text: string; attachments?: Attachment[] }
  // A message that the case gives has only a text. A message that the model wrote also has its `reply`.
  | { role: 'assistant'; text: string; reply?: ModelReply }
  | { role: 'tool'; results: { callId: string; text: string; failed: boolean }[] };

export interface ModelRequest {
  system?: string;
  messages: ModelMessage[];
  tools?: ToolSpec[];
  /** Asks for structured output. It comes from `Provider.convertSchema`. */
  outputSchema?: JsonSchema;
}

/** No type of an SDK crosses this interface. */
export interface Model {
  generate(request: ModelRequest, signal: AbortSignal): Promise<ModelReply>;
}

/** One API for models, set up for one agent. */
export interface Provider {
  /** Returns the part of a JSON Schema that the API enforces. Throws if the API cannot take the schema. */
  convertSchema(schema: JsonSchema): JsonSchema;
  /** The model makes one request for each call, and rejects with an `ApiError` when the API gives no reply. */
  connect(endpoint: Endpoint): Model;
}

/** Gives each attempt its live or scripted model. All attempts share one back-off. */
export function connectModel(
  provider: Provider,
  definition: ModelAccess & { model: string },
  context: AgentContext,
): (attempt: AttemptContext) => Model {
  const account = { name: context.name, model: definition.model, keyVariable: getKeyVariable(definition) };
  const retry = createRetrier(account, context.clock);
  const withRetries = (model: Model): Model => {
    const send = blameSilentApi(retry, context.clock);
    return { generate: (request, signal) => send(() => model.generate(request, signal), signal) };
  };
  const { scripted } = context;
  if (scripted) return (attempt) => withRetries(provider.connect(scripted(attempt)));
  const live = provider.connect(findLiveEndpoint(definition, context));
  return () => withRetries(live);
}
