import type { McpServer } from '../../../core/components.ts';
import type { SessionSetup } from '../cli.ts';
import type { ToolRule } from '../definition.ts';
import type { MockServer } from '../mocks.ts';
import { findRules } from './permissions.ts';
import { reportingHook } from './reading.ts';

/** The user's own `config.toml`. A project's settings override it, but they cannot name a provider. */
export const buildUserConfig = ({ endpoint, environment }: SessionSetup) => ({
  model_provider: 'gateway',
  model_providers: {
    gateway: {
      name: 'gateway',
      base_url: endpoint.baseUrl,
      experimental_bearer_token: endpoint.apiKey,
      request_max_retries: 2,
      stream_max_retries: 2,
    },
  },
  projects: { [environment.inside.workspace]: { trust_level: 'trusted' } },
  check_for_update_on_startup: false,
  analytics: { enabled: false },
  // These fetch catalogues, or wait for a lost connection without end.
  features: { plugins: false, apps: false, unbounded_connection_retries: false },
});

/** Leads a server's standard input to a mock's address. Codex merges settings, so a server's kind cannot be changed. */
const bridge = `require('readline').createInterface(process.stdin).on('line', async (body) => {
  const text = await (await fetch(process.argv[1], { method: 'POST', body })).text();
  if (text) console.log(text);
})`;

function toMock({ config }: McpServer, { url }: MockServer) {
  if (!config.url) return { command: 'node', args: ['-e', bridge, url], cwd: '/' };
  return { url, ...(config.bearer_token_env_var !== undefined && { bearer_token_env_var: 'HOME' }) };
}

/** Builds the settings with which passbar overrides those of the harness. */
export function buildOverrides(rules: ToolRule[], servers: McpServer[], mocked: Map<string, MockServer>) {
  const allows = (tool: string) => findRules(rules, tool).length > 0;
  const entries = servers.map((server) => {
    const mock = mocked.get(server.name);
    // Codex would otherwise start the turn without a server that is slow or broken.
    return [server.name, { required: true, default_tools_approval_mode: 'prompt', ...(mock && toMock(server, mock)) }];
  });
  return {
    mcp_servers: Object.fromEntries(entries),
    approvals_reviewer: 'user',
    bypass_hook_trust: true,
    hooks: { PreToolUse: [{ hooks: [{ type: 'command', command: reportingHook }] }] },
    features: { hooks: true, ...(!allows('exec_command') && { shell_tool: false, view_image: false }) },
    ...(!allows('spawn_agent') && { agents: { enabled: false } }),
    ...(!allows('web_search') && { web_search: 'disabled' }),
  };
}
