import Anthropic from '@anthropic-ai/sdk';
import type { Message, MessageCreateParamsNonStreaming as Params } from '@anthropic-ai/sdk/resources/messages';
import type { AgentDefinition } from '../../agents/agent-types.ts';
import type { AgentContext, AttemptRequest, Endpoint } from '../../core/agent.ts';
import { keyVariable, liveEndpoint } from '../endpoint.ts';
import { retrier } from '../retries.ts';
import { promptCache } from './prompt-cache.ts';

/** Everything is given, so that the SDK takes no key or URL from this process's environment or home. */
const sdkFor = ({ apiKey, baseUrl }: Endpoint) =>
  new Anthropic({
    apiKey,
    baseURL: baseUrl ?? 'https://api.anthropic.com',
    maxRetries: 0,
    // The attempt's own time-out rules. With none set here, the SDK refuses a large `max_tokens`.
    timeout: 6 * 60 * 60 * 1000,
    logLevel: 'off',
  });

/** Gives each attempt its way to the model, with the retries and the prompt cache that all of them share. */
export function modelClient(definition: AgentDefinition<'anthropic'>, context: AgentContext) {
  const live = context.scripted ? undefined : sdkFor(liveEndpoint(definition, context));
  const retrying = retrier({ name: context.name, model: definition.model, keyVariable: keyVariable(definition) });
  const cached = definition.cache === false ? undefined : promptCache();

  return (request: AttemptRequest): ((params: Params) => Promise<Message>) => {
    const { signal } = request;
    const sdk = live ?? sdkFor(context.scripted?.(request) as Endpoint);
    const create = async (params: Params) => {
      const reply = await sdk.messages.create(params, { signal });
      if (!Array.isArray(reply?.content)) throw new Error('its reply is not a message');
      return reply;
    };
    const send = (params: Params) => retrying(() => create(params), signal);
    return cached ? (params) => cached(params, send) : send;
  };
}
