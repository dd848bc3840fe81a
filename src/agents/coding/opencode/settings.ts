import { stripVTControlCharacters } from 'node:util';
import type { AgentContext } from '../../../core/agent.ts';
import type { Endpoint } from '../../../core/environment.ts';
import { shorten } from '../../../text/wording.ts';
import type { CodingDefinition } from '../definition.ts';
import { type Launcher, startUpSignal } from '../launcher.ts';
import type { MockServer } from '../mocks.ts';
import { skipPackageInstall } from './own-files.ts';

/** The harness's `opencode.json` and agent files, as OpenCode resolves them. */
export interface HarnessSettings {
  model?: string;
  default_agent?: string;
  agent?: Record<string, { model?: string; disable?: boolean; permission?: unknown }>;
  permission?: unknown;
  mcp?: Record<string, unknown>;
  provider?: Record<string, { options?: { baseURL?: string } }>;
}

const builtInAgents = ['build', 'plan', 'general', 'explore'];

/** With no model at all, OpenCode would pick one from a provider of its own. */
const defaultModel = 'claude-sonnet-5-6';

/** If OpenCode rejects the settings, they are empty and `error` has its message. */
export async function readSettings(
  launcher: Launcher,
  context: AgentContext,
): Promise<{ settings: HarnessSettings; error?: string }> {
  const workspace = context.openWorkspace();
  const environment = await launcher.open(await workspace.path());
  try {
    await skipPackageInstall(environment);
    const { code, stdout, stderr } = await environment.call(['debug', 'config', '--pure'], { signal: startUpSignal() });
    if (code === 0) return { settings: JSON.parse(stdout) };
    const message = stripVTControlCharacters(stderr).replaceAll(`${environment.inside.workspace}/`, '');
    return { settings: {}, error: `OpenCode rejects its settings (${shorten(message, 400)}).` };
  } catch {
    // OpenCode is slow or its output is cut, which says nothing about the harness.
    return { settings: {} };
  } finally {
    await Promise.all([environment.close(), workspace.remove()]);
  }
}

export const listAgentNames = ({ agent = {} }: HarnessSettings): string[] =>
  [...new Set([...builtInAgents, ...Object.keys(agent)])].filter((name) => !agent[name]?.disable);

/** Returns the model as `provider/model`. */
export function chooseModel(definition: CodingDefinition, settings: HarnessSettings): string {
  const agent = settings.agent?.[definition.subagent ?? settings.default_agent ?? 'build'];
  const model = definition.model ?? agent?.model ?? settings.model ?? defaultModel;
  return model.includes('/') ? model : `anthropic/${model}`;
}

export const getProvider = (model: string): string => model.slice(0, model.indexOf('/'));

/** The scripted model speaks Anthropic's API, whichever provider's model it stands in for. */
export const toScriptedModel = (model: string): string =>
  getProvider(model) === 'anthropic' ? model : `anthropic/${model}`;

/** For a model that it does not know, OpenCode would replace each attachment with an error text. */
const readsAttachments = { attachment: true, modalities: { input: ['text', 'image', 'pdf'], output: ['text'] } };

interface Overrides {
  settings: HarnessSettings;
  model: string;
  subagent: string | undefined;
  scripted: boolean;
  endpoint: Partial<Endpoint>;
  /** Gives the permissions for an agent that has these of its own. */
  permit(ofAgent?: unknown): object;
  /** The mocks, by the names of the servers that they replace. */
  mocked: Map<string, MockServer>;
  /** Plugins to add to the harness's own. */
  plugin: string[];
}

/** Builds the settings with which passbar overrides those of the harness. */
export function buildConfig(overrides: Overrides): object {
  const { settings, model, subagent, scripted, endpoint, permit, mocked, plugin } = overrides;
  const route = (name: string) => (scripted ? toScriptedModel(name) : name);
  const agents = listAgentNames(settings).map((name) => {
    const own = settings.agent?.[name]?.model;
    // An agent's own permissions override the general ones, and only a primary agent can be run directly.
    const permission = permit(settings.agent?.[name]?.permission);
    return [name, { permission, model: own && route(own), mode: name === subagent ? 'all' : undefined }] as const;
  });

  // OpenCode refuses a model that is newer than its bundled list, unless it is declared.
  const provider: Record<string, { models: Record<string, object>; options?: object }> = {};
  for (const name of [model, ...agents.flatMap(([, agent]) => agent.model ?? [])]) {
    const id = getProvider(name);
    provider[id] ??= {
      models: {},
      options: id === getProvider(model) ? { apiKey: endpoint.apiKey, baseURL: endpoint.baseUrl } : {},
    };
    provider[id].models[name.slice(id.length + 1)] = id === 'anthropic' ? readsAttachments : {};
  }
  const only = scripted && { enabled_providers: ['anthropic'], disabled_providers: [] };
  const mcp = Object.fromEntries([...mocked].map(([name, { url }]) => [name, { type: 'remote', url, oauth: false }]));
  return {
    provider,
    agent: Object.fromEntries(agents),
    permission: permit(),
    mcp,
    plugin,
    share: 'disabled',
    snapshot: false,
    ...only,
  };
}
