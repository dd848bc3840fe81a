import type { AgentDefinition } from '../../../../core/agent.ts';
import { type Document, getPart } from '../../../../documents/document.ts';
import { type Assertion, getPlace, getText, hasKey, type ImportSource } from '../importer.ts';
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

const servers: [RegExp, Partial<AgentDefinition> & { type: string; base_url?: string; api?: string }][] = [
  [/^anthropic:(?:messages:)?(claude-(?!agent-sdk|code).+)$/, { type: 'anthropic' }],
  [/^openai:responses:(.+)$/, { type: 'openai', api: 'responses' }],
  [/^openai:chat:(.+)$/, { type: 'openai', api: 'chat' }],
  [/^openai:((?:ft:.+)|[^:]+)$/, { type: 'openai', api: 'chat' }],
  [
    /^openrouter:(.+)$/,
    { type: 'openai', base_url: 'https://openrouter.ai/api/v1', api_key_env: 'OPENROUTER_API_KEY' },
  ],
  [/^ollama:chat:(.+)$/, { type: 'openai', base_url: 'http://localhost:11434/v1' }],
];

/** The settings that each API takes as they are. Recent Claude models refuse `temperature` and the like. */
const requestKeys: Record<string, string[]> = {
  chat: 'temperature top_p seed stop frequency_penalty presence_penalty reasoning_effort response_format'.split(' '),
  responses: ['temperature', 'top_p', 'reasoning'],
  messages: ['thinking'],
};

const toolKeys = ['tools', 'functions', 'mcp'];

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
  const copied = requestKeys[server.type === 'openai' ? (server.api ?? 'chat') : 'messages']?.filter(isPlain) ?? [];
  const request = Object.fromEntries(copied.map((key) => [key, getPart(config, key).value]));
  const model = pattern.exec(id)?.[1];
  // promptfoo sends a temperature of 0, except to Ollama and to models that reason.
  if (!hasKey(config, 'temperature', 'thinking') && !/^ollama:|[:/](o\d|gpt-([5-9]|oss)|codex)/.test(id)) {
    if (server.type === 'openai') request.temperature = 0;
    else
      source.note(settings, "promptfoo's default `temperature: 0` is not set, because recent Claude models refuse it.");
  }
  const url = /^https?:\/\/[^@?{]+$/.exec(getText(config, 'apiBaseUrl') ?? '')?.[0];
  source.noteOtherKeys(
    config,
    `max_tokens max_completion_tokens max_output_tokens apiKeyEnvar ${toolKeys.join(' ')} ${url ? 'apiBaseUrl' : ''} ${copied.join(' ')}`,
  );
  const maxTokens = ['max_tokens', 'max_completion_tokens', 'max_output_tokens'].map((key) => getText(config, key));
  const definition = {
    type: server.type,
    model,
    api: server.api,
    base_url: url ?? server.base_url,
    api_key_env: /^[A-Z_][A-Z\d_]*$/.exec(getText(config, 'apiKeyEnvar') ?? '')?.[0] ?? server.api_key_env,
    max_tokens: Number(maxTokens.find(Boolean)) || undefined,
    request: Object.keys(request).length > 0 ? request : undefined,
  };
  return definition;
}

/** A test checks less when the model cannot call its tools, so they count as an assertion that is lost. */
export function listLostTools(source: ImportSource, { settings }: PromptfooProvider): Assertion[] {
  const config = dereference(source, getPart(settings, 'config'));
  return toolKeys
    .filter((key) => hasKey(config, key))
    .map((key) => ({
      place: getPlace(getPart(config, key)),
      label: key,
      lost: `The provider's \`${key}\` setting has no counterpart. Give the agent \`tools\` or \`mcp_servers\`.`,
    }));
}

/** A test or a provider can be limited to some prompts or providers, by name, by the start of a name, or with `*`. */
export function isSelected(names: string[], wanted: unknown): boolean {
  const fits = (reference: string) => (name: string) =>
    name === reference || name.startsWith(reference.endsWith('*') ? reference.slice(0, -1) : `${reference}:`);
  return !Array.isArray(wanted) || wanted.some((reference) => names.some(fits(`${reference}`)));
}
