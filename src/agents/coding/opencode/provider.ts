import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ProviderAccess } from '../../../core/agent.ts';
import type { Endpoint } from '../../../core/environment.ts';
import { UsageError } from '../../../core/errors.ts';
import { readVariable, requireKey } from '../../../models/endpoint.ts';
import { findAccess } from '../../../models/gateway/live.ts';
import type { LaunchSetup, SessionSetup } from '../cli.ts';
import { getProvider, type HarnessSettings } from './settings.ts';

/** The gateway needs an address, and OpenCode does not tell those that it has built in. */
const homes: Record<string, string> = {
  openai: 'https://api.openai.com/v1',
  google: 'https://generativelanguage.googleapis.com/v1beta',
  openrouter: 'https://openrouter.ai/api/v1',
  deepseek: 'https://api.deepseek.com',
  groq: 'https://api.groq.com/openai/v1',
  mistral: 'https://api.mistral.ai/v1',
  xai: 'https://api.x.ai/v1',
};

/** These sign their requests or log in by themselves. */
const ownLogin = /bedrock|vertex|copilot/;

interface Provider {
  access: ProviderAccess | undefined;
  /** What is unset stays as the harness has it. */
  getEndpoint(setup: SessionSetup): Promise<Partial<Endpoint>>;
}

export function findProvider(model: string, settings: HarnessSettings, { definition, context }: LaunchSetup): Provider {
  const id = getProvider(model);
  const own = settings.provider?.[id];
  if (context.scripted || id === 'anthropic') {
    const access = findAccess('anthropic', definition, context, own?.options?.baseURL);
    return {
      access: { ...access, baseUrl: access.baseUrl.replace(/\/v1\/*$/, '') },
      getEndpoint: async ({ endpoint }) => ({ ...endpoint, baseUrl: `${endpoint.baseUrl}/v1` }),
    };
  }

  const { base_url, api_key_env, env } = definition;
  const keyVariable = api_key_env ?? `${id.toUpperCase().replace(/\W/g, '_')}_API_KEY`;
  // Such a provider may need no key, or get it through the harness's settings or `env`.
  const isKeyOptional = !api_key_env && Boolean(own || env?.length) && !readVariable(context, keyVariable);
  const baseUrl = base_url ?? own?.options?.baseURL ?? homes[id];
  if (baseUrl && !ownLogin.test(id)) {
    return {
      access: { baseUrl, keyVariable, isKeyOptional },
      getEndpoint: async ({ endpoint }) => (isKeyOptional ? { baseUrl: endpoint.baseUrl } : endpoint),
    };
  }

  const key = isKeyOptional ? undefined : requireKey(context, keyVariable);
  return {
    access: undefined,
    async getEndpoint({ definition: { max_turns, max_usd }, environment }) {
      if (max_turns ?? max_usd) {
        throw new UsageError({
          message: `The requests of ${context.name} to ${id} go past the gateway, so \`max_turns\` and \`max_usd\` cannot be kept.`,
          fix: `${ownLogin.test(id) ? 'Remove' : 'Set `base_url`, or remove'} the limits.`,
        });
      }
      // In a file, the key does not show when the agent's shell prints its variables.
      if (key) await writeFile(join(environment.home, '.model-key'), key);
      return { baseUrl: base_url, apiKey: key && '{file:~/.model-key}' };
    },
  };
}
