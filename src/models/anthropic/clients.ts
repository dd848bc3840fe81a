import Anthropic, { type ClientOptions } from '@anthropic-ai/sdk';
import type { AgentContext } from '../../core/agent.ts';
import type { Endpoint } from '../../core/environment.ts';
import { RunStopped } from '../../core/errors.ts';
import { findLiveEndpoint, type ModelAccess, readBaseUrl, readVariable, requireKey } from '../endpoint.ts';
import type { ModelSettings } from '../model.ts';
import { sdkOptions, type Transport, toAddressOptions } from '../model.ts';

export type MessagesClient = { messages: Pick<Anthropic['messages'], 'create'> };

type Options = Pick<ClientOptions, keyof typeof sdkOptions | keyof Transport>;

/** A place that serves the Messages API. Each cloud's SDK is imported only when an agent uses it. */
export interface Platform {
  /** What the user should check when the API refuses the credentials. */
  credentials: string;
  createClient(access: ModelSettings, context: AgentContext, options: Options): Promise<MessagesClient>;
}

/** The key and the URL are always given, so that the SDK takes neither from this process's environment or home folder. */
export const createAnthropicClient = ({ apiKey, baseUrl }: Endpoint, options: Options = sdkOptions) =>
  new Anthropic({ ...options, apiKey, ...toAddressOptions(baseUrl ?? 'https://api.anthropic.com') });

/** Like a key, such a setting is missing where the workflow's login step did not run, as on a fork. */
function requireSetting(context: AgentContext, what: string, names: string[]): string {
  const value = names.map((name) => readVariable(context, name)).find(Boolean);
  if (value) return value;
  throw new RunStopped('missing_key', { problem: `There is no ${what} for ${context.name}`, fix: `Set ${names[0]}.` });
}

/** With no key in the environment, the SDK uses the AWS credential chain: profiles, web identity and instance roles. */
function readAwsOptions(access: ModelAccess, context: AgentContext) {
  const read = (name: string) => readVariable(context, name) ?? null;
  const [accessKey, secretKey] = [read('AWS_ACCESS_KEY_ID'), read('AWS_SECRET_ACCESS_KEY')];
  const credentials = accessKey &&
    secretKey && {
      accessKeyId: accessKey,
      secretAccessKey: secretKey,
      sessionToken: read('AWS_SESSION_TOKEN') ?? undefined,
    };
  return {
    apiKey: access.api_key_env ? requireKey(context, access.api_key_env) : read('AWS_BEARER_TOKEN_BEDROCK'),
    awsRegion: requireSetting(context, 'AWS region', ['AWS_REGION', 'AWS_DEFAULT_REGION']),
    providerChainResolver: credentials ? async () => async () => credentials : null,
  };
}

/** Bedrock refuses the SDK's API version for earlier models. The ARN of a profile may stand for one of those. */
const isAfterClaude46 = /claude-[a-z]+-(4-[7-9]\b|[5-9])/;

export const platforms = {
  anthropic: {
    credentials: 'ANTHROPIC_API_KEY',
    async createClient(access, context, options) {
      const workspace = readVariable(context, 'ANTHROPIC_WORKSPACE_ID');
      const defaultHeaders = { ...(workspace && { 'anthropic-workspace-id': workspace }), ...options.defaultHeaders };
      return createAnthropicClient(findLiveEndpoint(access, context), { ...options, defaultHeaders });
    },
  },
  bedrock: {
    credentials: 'the AWS credentials',
    async createClient(access, context, options) {
      const address = toAddressOptions(readBaseUrl(access, context, 'ANTHROPIC_BEDROCK_BASE_URL'));
      const { AnthropicBedrock } = await import('@anthropic-ai/bedrock-sdk');
      const version = isAfterClaude46.test(access.model) ? {} : { 'anthropic-version': 'bedrock-2023-05-31' };
      const defaultHeaders = { ...version, ...options.defaultHeaders };
      return new AnthropicBedrock({ ...options, ...readAwsOptions(access, context), ...address, defaultHeaders });
    },
  },
  'bedrock-mantle': {
    credentials: 'the AWS credentials',
    async createClient(access, context, options) {
      const address = toAddressOptions(readBaseUrl(access, context, 'ANTHROPIC_BEDROCK_MANTLE_BASE_URL'));
      const { AnthropicBedrockMantle } = await import('@anthropic-ai/bedrock-sdk');
      return new AnthropicBedrockMantle({ ...options, ...readAwsOptions(access, context), ...address });
    },
  },
  vertex: {
    credentials: 'the Google Cloud credentials',
    async createClient(access, context, options) {
      const token = access.api_key_env && requireKey(context, access.api_key_env);
      const authClient = token && { getRequestHeaders: async () => new Headers({ authorization: `Bearer ${token}` }) };
      const { AnthropicVertex } = await import('@anthropic-ai/vertex-sdk');
      return new AnthropicVertex({
        ...options,
        ...toAddressOptions(readBaseUrl(access, context, 'ANTHROPIC_VERTEX_BASE_URL')),
        region: requireSetting(context, 'Google Cloud region', ['CLOUD_ML_REGION']),
        projectId: requireSetting(context, 'Google Cloud project', [
          'ANTHROPIC_VERTEX_PROJECT_ID',
          'GOOGLE_CLOUD_PROJECT',
        ]),
        // The SDK calls only this one method. With no client, it uses Google's application default credentials.
        authClient: (authClient || null) as never,
      });
    },
  },
  foundry: {
    credentials: 'ANTHROPIC_FOUNDRY_API_KEY or ANTHROPIC_FOUNDRY_AUTH_TOKEN',
    async createClient(access, context, options) {
      const token = access.api_key_env ? undefined : readVariable(context, 'ANTHROPIC_FOUNDRY_AUTH_TOKEN');
      const apiKey = token ? '' : requireKey(context, access.api_key_env ?? 'ANTHROPIC_FOUNDRY_API_KEY');
      const address = toAddressOptions(readBaseUrl(access, context, 'ANTHROPIC_FOUNDRY_BASE_URL'));
      const resource = address.baseURL
        ? null
        : requireSetting(context, 'Foundry resource', ['ANTHROPIC_FOUNDRY_RESOURCE']);
      const azureADTokenProvider = token ? async () => token : undefined;
      const { AnthropicFoundry } = await import('@anthropic-ai/foundry-sdk');
      return new AnthropicFoundry({ ...options, apiKey, azureADTokenProvider, ...address, resource });
    },
  },
} satisfies Record<string, Platform>;
