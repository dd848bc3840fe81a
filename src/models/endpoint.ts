import type { AgentContext } from '../core/agent.ts';
import { RunStopped, UsageError } from '../core/errors.ts';
import type { Endpoint } from '../core/user-code.ts';
import { withoutCredentials } from '../system/environment.ts';

export interface ModelAccess {
  base_url?: string;
  api_key_env?: string;
}

export const getKeyVariable = (access: ModelAccess): string => access.api_key_env ?? 'ANTHROPIC_API_KEY';

/** Reads the key and the address of the model, for an agent that is not scripted. */
export function findLiveEndpoint(access: ModelAccess, { name, env }: AgentContext): Endpoint {
  const token = access.api_key_env ? undefined : env.ANTHROPIC_AUTH_TOKEN;
  // A pull request can edit `api_key_env` and `base_url`, so together they must not send the GitHub token anywhere.
  const apiKey = withoutCredentials(env)[getKeyVariable(access)]?.trim() || token?.trim();
  if (!apiKey) {
    throw new RunStopped('missing_key', {
      problem: `There is no model key for ${name}`,
      fix: `Set ${getKeyVariable(access)}.`,
    });
  }
  const baseUrl = access.base_url ?? (env.ANTHROPIC_BASE_URL?.trim() || undefined);
  if (!baseUrl || (/^https?:/i.test(baseUrl) && URL.canParse(baseUrl))) return { apiKey, baseUrl };
  throw new UsageError({
    message: `The base URL of ${name}, ${JSON.stringify(baseUrl)}, is not an http or https URL.`,
    fix: `Correct ${access.base_url ? '`base_url`' : 'ANTHROPIC_BASE_URL'}, as in https://api.anthropic.com.`,
  });
}
