import { type AgentContext, type Endpoint, RunStopped } from './agent.ts';
import { withoutCredentials } from './environment.ts';

interface ModelAccess {
  base_url?: string;
  api_key_env?: string;
}

export const keyVariable = (access: ModelAccess): string => access.api_key_env ?? 'ANTHROPIC_API_KEY';

/** Where an agent that is not scripted finds its model. */
export function liveEndpoint(access: ModelAccess, { name, env }: AgentContext): Endpoint {
  const token = access.api_key_env ? undefined : env.ANTHROPIC_AUTH_TOKEN;
  // A pull request can edit `api_key_env` and `base_url`, so together they must not send the GitHub token anywhere.
  const apiKey = withoutCredentials(env)[keyVariable(access)]?.trim() || token?.trim();
  if (!apiKey) throw new RunStopped('missing_key', `There is no model key for ${name}: set ${keyVariable(access)}.`);
  return { apiKey, baseUrl: access.base_url ?? (env.ANTHROPIC_BASE_URL?.trim() || undefined) };
}
