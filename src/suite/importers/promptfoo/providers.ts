import type { AgentDefinition } from '../../../core/agent.ts';
import { type Document, getPart } from '../../../documents/document.ts';
import { getText, hasKey, type ImportSource } from '../source.ts';
import { dereference } from './files.ts';
import { hasTemplateSyntax } from './templates.ts';

export interface PromptfooProvider {
  /** Its id and its label, by which a test can name it. */
  names: string[];
  /** The mapping with its `config`, `prompts` and `transform`. */
  settings: Document;
}

/** A provider is an id, a mapping with an `id`, or a mapping from the id to the rest. */
export function readProvider(document: Document): PromptfooProvider {
  const [key = ''] = Object.keys(Object(document.value));
  const isKeyed = typeof document.value === 'object' && !hasKey(document, 'id');
  const settings = isKeyed ? getPart(document, key) : document;
  const id = isKeyed ? key : (getText(document) ?? getText(document, 'id') ?? '');
  return { names: [id, getText(settings, 'label') ?? id], settings };
}

const servers: [RegExp, Partial<AgentDefinition> & { type: string; base_url?: string }][] = [
  [/^anthropic:(?:messages:)?(claude-(?!agent-sdk|code).+)$/, { type: 'anthropic' }],
  [/^openai:(?:chat:|responses:)?((?:ft:.+)|[^:]+)$/, { type: 'openai' }],
  [/^openai:chat:(.+)$/, { type: 'openai' }],
  [
    /^openrouter:(.+)$/,
    { type: 'openai', base_url: 'https://openrouter.ai/api/v1', api_key_env: 'OPENROUTER_API_KEY' },
  ],
  [/^ollama:chat:(.+)$/, { type: 'openai', base_url: 'http://localhost:11434/v1' }],
];

const requestKeys =
  'temperature top_p seed stop frequency_penalty presence_penalty reasoning_effort response_format'.split(' ');

/** Returns the agent that a provider stands for. Only the settings named here are copied, so no key can be. */
export function convertProvider(
  source: ImportSource,
  { names: [id = ''], settings }: PromptfooProvider,
): AgentDefinition | undefined {
  const [pattern, server] = servers.find(([one]) => one.test(id) && !hasTemplateSyntax(id)) ?? [];
  if (!pattern || !server) {
    // The address of a service may contain a key.
    const name = /^https?:/.test(id) ? 'http' : id;
    source.note(
      settings,
      `The provider \`${name}\` has no counterpart. Make the agent in passbar.yaml answer as it did.`,
      true,
    );
    return undefined;
  }
  const config = dereference(source, getPart(settings, 'config'));
  const isPlain = (key: string) =>
    hasKey(config, key) && !/\{[{%]|file:\/\/|\$ref/.test(JSON.stringify(getPart(config, key).value));
  // Recent Claude models refuse `temperature` and the like.
  const copied = (server.type === 'openai' ? requestKeys : ['thinking']).filter(isPlain);
  const url = /^https?:\/\/[^@?{]+$/.exec(getText(config, 'apiBaseUrl') ?? '')?.[0];
  source.noteOtherKeys(
    config,
    `max_tokens max_completion_tokens apiKeyEnvar ${url ? 'apiBaseUrl' : ''} ${copied.join(' ')}`,
  );
  const definition = {
    type: server.type,
    model: pattern.exec(id)?.[1],
    base_url: url ?? server.base_url,
    api_key_env: /^[A-Z_][A-Z\d_]*$/.exec(getText(config, 'apiKeyEnvar') ?? '')?.[0] ?? server.api_key_env,
    max_tokens: Number(getText(config, 'max_tokens') ?? getText(config, 'max_completion_tokens')) || undefined,
    request: copied.length > 0 ? Object.fromEntries(copied.map((key) => [key, getPart(config, key).value])) : undefined,
  };
  return definition;
}

/** A test or a provider can be limited to some prompts or providers, by name, by the start of a name, or with `*`. */
export function isSelected(names: string[], wanted: unknown): boolean {
  const fits = (reference: string) => (name: string) =>
    name === reference || name.startsWith(reference.endsWith('*') ? reference.slice(0, -1) : `${reference}:`);
  return !Array.isArray(wanted) || wanted.some((reference) => names.some(fits(`${reference}`)));
}
