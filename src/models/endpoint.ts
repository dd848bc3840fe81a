import type { AgentContext } from '../core/agent.ts';
import type { Endpoint } from '../core/environment.ts';
import { RunStopped, UsageError } from '../core/errors.ts';
import { withoutCredentials } from '../system/environment.ts';
import { isHttpUrl } from '../system/http/variables.ts';

export interface ModelAccess {
  base_url?: string;
  api_key_env?: string;
}

/** A pull request can edit `api_key_env` and `base_url`, so together they must not send the GitHub token anywhere. */
export function readVariable({ env }: AgentContext, name: string): string | undefined {
  const allowed = withoutCredentials(env);
  return (Object.hasOwn(allowed, name) && allowed[name]?.trim()) || undefined;
}

export function requireKey(context: AgentContext, name: string): string {
  const key = readVariable(context, name);
  if (key) return key;
  throw new RunStopped('missing_key', { problem: `There is no model key for ${context.name}`, fix: `Set ${name}.` });
}

/** Returns `base_url`, or else the value of the variable. */
export function readBaseUrl(access: ModelAccess, context: AgentContext, variable: string): string | undefined {
  const baseUrl = access.base_url ?? readVariable(context, variable);
  if (!baseUrl || isHttpUrl(baseUrl)) return baseUrl;
  throw new UsageError({
    message: `The base URL of ${context.name}, ${JSON.stringify(baseUrl)}, is not an http or https URL.`,
    fix: `Correct ${access.base_url ? '`base_url`' : variable}. It must start with http:// or https://.`,
  });
}

/** Reads the key and the address of Anthropic's own API, for an agent that is not scripted. */
export function findLiveEndpoint(access: ModelAccess, context: AgentContext): Endpoint {
  const keyVariable = access.api_key_env ?? 'ANTHROPIC_API_KEY';
  const token = access.api_key_env ? undefined : readVariable(context, 'ANTHROPIC_AUTH_TOKEN');
  const apiKey = readVariable(context, keyVariable) ?? token ?? requireKey(context, keyVariable);
  return { apiKey, baseUrl: readBaseUrl(access, context, 'ANTHROPIC_BASE_URL') };
}
