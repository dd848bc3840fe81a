import { getAgentType } from '../../agents/registry.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import type { Manifest } from './dependencies.ts';

// Finds the environment variables that a suite's models need in a workflow.

const aws = ['AWS_BEARER_TOKEN_BEDROCK', 'AWS_REGION'];

/** Google's clients read this key from a file, which a step of the workflow writes. */
export const googleKey = 'GOOGLE_CREDENTIALS';

/** By an agent's `provider`, or else its `type`. The key comes first. */
const ofAgents: Record<string, string[]> = {
  anthropic: ['ANTHROPIC_API_KEY'],
  openai: ['OPENAI_API_KEY'],
  bedrock: aws,
  'bedrock-mantle': aws,
  vertex: [googleKey, 'CLOUD_ML_REGION', 'GOOGLE_CLOUD_PROJECT'],
  foundry: ['ANTHROPIC_FOUNDRY_API_KEY', 'ANTHROPIC_FOUNDRY_RESOURCE'],
};

/** By the name of a dependency. The first match counts. */
const ofPackages: [RegExp, string[]][] = [
  [/bedrock|langchain.aws|^strands-agents$/, aws],
  [/^@anthropic-ai\/vertex-sdk$|^\[vertex\]$/, [googleKey, 'CLOUD_ML_REGION', 'ANTHROPIC_VERTEX_PROJECT_ID']],
  [/^@anthropic-ai\/foundry-sdk$/, ['ANTHROPIC_FOUNDRY_API_KEY', 'ANTHROPIC_FOUNDRY_RESOURCE']],
  [/^@ai-sdk\/azure$/, ['AZURE_API_KEY', 'AZURE_RESOURCE_NAME']],
  [/^@ai-sdk\/gateway$/, ['AI_GATEWAY_API_KEY']],
  [/^@ai-sdk\/google$/, ['GOOGLE_GENERATIVE_AI_API_KEY']],
  [/google.(genai|generative-?ai|adk)|^\[google\]$/, ['GOOGLE_API_KEY']],
  [/anthropic|claude-agent-sdk/, ['ANTHROPIC_API_KEY']],
  [/openai(?!-compatible)/, ['OPENAI_API_KEY']],
  ...['openrouter', 'mistral', 'groq', 'xai', 'deepseek', 'cohere'].map((name): [RegExp, string[]] => [
    new RegExp(`\\b${name}(ai)?\\b`),
    [`${name.toUpperCase()}_API_KEY`],
  ]),
];

function listPackageVariables(manifests: Manifest[]): string[] {
  const names = manifests.flatMap((manifest) => manifest.names);
  const found = names.flatMap((name) => ofPackages.find(([pattern]) => pattern.test(name))?.[1] ?? []);
  if (found.length > 0) return found;
  // With no provider's package, the AI SDK asks its own gateway. Other frameworks bring the usual clients with them.
  return names.includes('ai') ? ['AI_GATEWAY_API_KEY'] : ['ANTHROPIC_API_KEY', 'OPENAI_API_KEY'];
}

function listOwnVariables(agent: AgentDefinition & { provider?: string; api_key_env?: string }, manifests: Manifest[]) {
  const { cli } = getAgentType(agent);
  if (cli) return [agent.api_key_env ?? cli.findKeyVariable?.(agent.model) ?? 'ANTHROPIC_API_KEY'];
  const [key, ...settings] = ofAgents[agent.provider ?? agent.type] ?? [];
  if (key) return [agent.api_key_env ?? key, ...settings];
  // A command or a service gets only the variables that it lists.
  return 'module' in agent ? listPackageVariables(manifests) : [];
}

/** A key that an agent lists under `env`, or names as `${NAME}`, counts too. A variable such as `CI` is the runner's to set. */
export function listModelVariables(agents: AgentDefinition[], manifests: Manifest[]): string[] {
  const names = agents.flatMap((agent) => [
    ...listOwnVariables(agent, manifests),
    ...[...(agent.env ?? []), ...(JSON.stringify(agent).match(/(?<=\$\{)\w+(?=\})/g) ?? [])].filter(isSecret),
  ]);
  // The names go into expressions of the workflow, and GitHub keeps its own prefix.
  return [...new Set(names)].filter((name) => /^(?!GITHUB_)[a-z_]\w*$/i.test(name));
}

export const isSecret = (name: string): boolean => /KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS/i.test(name);
