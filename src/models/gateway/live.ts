import { join } from 'node:path';
import { parseEnv } from 'node:util';
import type { AgentContext, ProviderAccess } from '../../core/agent.ts';
import type { Environment } from '../../core/environment.ts';
import { memoize } from '../../core/memoize.ts';
import { readText } from '../../system/files/read.ts';
import { createPlainRequest } from '../../system/http/fetch.ts';
import { isHttpUrl } from '../../system/http/variables.ts';
import { type ModelAccess, readBaseUrl, readVariable } from '../endpoint.ts';
import type { Upstream } from './server.ts';
import { omitConnectionHeaders, replyWithJson } from './server.ts';

// Finds where an agent's requests would have gone without the gateway, and sends them there.

/** `variables` give a client its address, and the first one that is set wins. `version` ends the address that it is given. */
const providers = {
  anthropic: {
    variables: ['ANTHROPIC_API_URL', 'ANTHROPIC_BASE_URL'],
    key: 'ANTHROPIC_API_KEY',
    home: 'https://api.anthropic.com',
    version: '',
  },
  openai: {
    variables: ['OPENAI_API_BASE', 'OPENAI_BASE_URL'],
    key: 'OPENAI_API_KEY',
    home: 'https://api.openai.com/v1',
    version: '/v1',
  },
  gemini: {
    variables: ['GOOGLE_GEMINI_BASE_URL'],
    key: 'GEMINI_API_KEY',
    home: 'https://generativelanguage.googleapis.com',
    version: '',
  },
};

type Provider = (typeof providers)[keyof typeof providers];

/** One variable that the gateway sets. Its requests come in under `/<name><version>`, and go on to `target`. */
export interface Route {
  name: string;
  version: string;
  target: string;
  isHome: boolean;
}

/** The files that dotenv, Next.js and their like load. A later one wins. */
const envFiles = ['.env', '.env.development', '.env.production', '.env.local'];

/**
 * A `.env` file never replaces a variable that is set, so the gateway's variable would hide the address in such a file.
 * That address is used where the key must come from the file too. If the key is set outside it, nobody can tell which
 * address the app uses, and so its variable is left alone.
 */
function findRoutes({ variables, key, home, version }: Provider, env: Environment, inFiles: Environment): Route[] {
  const name = variables.at(-1) as string;
  const isSet = (variable: string) => !!env[variable]?.trim();
  // Azure's client refuses to start when it gets both its own address and OpenAI's.
  if (name === 'OPENAI_BASE_URL' && !isSet(name) && (env.AZURE_OPENAI_ENDPOINT || inFiles.AZURE_OPENAI_ENDPOINT))
    return [];
  return variables.flatMap((variable) => {
    if (!isSet(variable) && inFiles[variable] && isSet(key) && env[key] !== inFiles[key]) return [];
    const given = env[variable]?.trim() || inFiles[variable];
    const other = variables.map((each) => env[each]?.trim() || inFiles[each]).find(Boolean);
    const target = given || (variable === name && !other ? home : undefined);
    return target && isHttpUrl(target) ? { name: variable, version, target, isHome: !given } : [];
  });
}

export async function listLiveRoutes(root: string, env: Environment): Promise<Route[]> {
  const texts = await Promise.all(envFiles.map((file) => readText(join(root, file)).catch(() => undefined)));
  const inFiles: Environment = Object.assign({}, ...texts.map((text) => parseEnv(text ?? '')));
  return Object.values(providers).flatMap((provider) => findRoutes(provider, env, inFiles));
}

/** A script answers whatever address the app had. */
export const scriptedRoutes: Route[] = Object.values(providers).flatMap(({ variables, version }) =>
  variables.map((name) => ({ name, version, target: '', isHome: false })),
);

function toTargetUrl({ name, version, target, isHome }: Route, path: string): URL {
  const [rest = '', query] = path.slice(`/${name}${version}`.length).split(/\?(.*)/s);
  const url = new URL(target);
  // The AI SDK takes Anthropic's address to end in /v1, and so does not add it.
  const needsVersion = isHome && target === providers.anthropic.home && !/^\/(v1|api)\//.test(rest);
  url.pathname = url.pathname.replace(/\/$/, '') + (needsVersion ? '/v1' : '') + rest;
  url.search = [url.search.slice(1), query].filter(Boolean).join('&');
  return url;
}

/** All that an agent gets in place of a key. */
export const dummyKey = 'scripted-model-needs-no-key';

/** For a coding CLI that speaks to this provider. A lane's `endpoint` then stands for the provider's usual base URL. */
export function findAccess(
  name: keyof typeof providers,
  given: ModelAccess,
  context: AgentContext,
  harnessUrl?: string,
): ProviderAccess {
  const { variables, key, home } = providers[name];
  const workspace = name === 'anthropic' && readVariable(context, 'ANTHROPIC_WORKSPACE_ID');
  return {
    baseUrl: readBaseUrl(given, context, variables.at(-1) as string) ?? harnessUrl ?? home,
    keyVariable: given.api_key_env ?? key,
    headers: workspace ? { 'anthropic-workspace-id': workspace } : {},
  };
}

/** The key goes into no other header, because an API's error may repeat those. */
const keyHeaders = ['authorization', 'x-api-key', 'x-goog-api-key', 'api-key'];

/** Sends the requests to a lane's `endpoint` on to the provider, with the real key. */
export function createKeyedUpstream(access: ProviderAccess, context: AgentContext): Upstream {
  const send = createLiveUpstream([{ name: 'own', version: '', target: access.baseUrl, isHome: false }], context.env);
  return (request, signal) => {
    const key = readVariable(context, access.keyVariable) ?? dummyKey;
    const headers = { ...request.headers, ...access.headers };
    for (const name of keyHeaders) if (headers[name]) headers[name] = `${headers[name]}`.replace(dummyKey, () => key);
    return send({ ...request, headers }, signal);
  };
}

export function createLiveUpstream(routes: Route[], env: Environment): Upstream {
  const getRequest = memoize(() => createPlainRequest(env));
  return async ({ method, path, headers, body }, signal) => {
    const route = routes.find(({ name }) => path.startsWith(`/${name}/`));
    if (!route) return replyWithJson(404, { error: { message: 'The gateway has no such route.' } });
    const reply = await getRequest()(toTargetUrl(route, path), {
      method,
      // The gateway reads the reply on its way, so it asks for one that is not packed.
      headers: { ...omitConnectionHeaders(headers), 'accept-encoding': 'identity' },
      body: body.length > 0 ? body : undefined,
      signal,
    });
    return { status: reply.statusCode, headers: reply.headers, body: reply.body };
  };
}
