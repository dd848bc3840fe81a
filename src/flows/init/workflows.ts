import { stringify } from 'yaml';
import type { AgentDefinition } from '../../agents/agent-types.ts';
import { workflowTemplates } from './workflow-templates.ts';

interface Setup {
  /** The project root, from the top of the repository. */
  project: string;
  dir: string;
  agents: AgentDefinition[];
  /** The project has an npm lock file. */
  npm: boolean;
}

/** The versions that passbar is tested with. */
const clis = {
  'claude-code': { name: '@anthropic-ai/claude-code', version: '2.1.358' },
  opencode: { name: 'opencode-ai', version: '1.19.5' },
};

export const cliPackages = (agents: AgentDefinition[]): string[] => [
  ...new Set(
    agents.flatMap((agent) => {
      if (agent.type !== 'claude-code' && agent.type !== 'opencode') return [];
      const { name, version } = clis[agent.type];
      // The version goes into a shell line.
      return `${name}@${agent.cli_version?.match(/^[\w.-]+$/)?.[0] ?? version}`;
    }),
  ),
];

/** Without ripgrep, OpenCode would download it into each attempt's fresh home. */
const sandboxStep = (ripgrep: boolean) => ({
  name: 'Install bubblewrap, which hides the checkout from the agent',
  run: `sudo apt-get update && sudo apt-get install -y bubblewrap${ripgrep ? ' ripgrep' : ''}
sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
`,
});

const lines = (value: object, indent: number): string =>
  Object.keys(value).length === 0 ? '' : stringify(value, { lineWidth: 0 }).replace(/^(?=.)/gm, ' '.repeat(indent));

/** The three workflows, by their paths in the repository. */
export function workflows({ project, dir, agents, npm }: Setup): Map<string, string> {
  const within = project === '.' ? {} : { 'working-directory': project };
  const packages = cliPackages(agents);
  const runsModules = agents.some((agent) => agent.type === 'module' || 'tools' in agent);
  const steps = [
    ...(npm && runsModules ? [{ run: 'npm ci', ...within }] : []),
    ...(packages.length > 0
      ? [
          { name: 'Install the coding CLI', run: `npm install --global ${packages.join(' ')}` },
          sandboxStep(agents.some(({ type }) => type === 'opencode')),
        ]
      : []),
  ];
  const blanks = {
    install: lines(steps, 6) || '      # Install here what your agent needs: its packages, or a coding CLI.\n',
    place: lines({ ...within, ...(dir !== 'evals' && { evals: dir }) }, 10),
  };
  return new Map(Object.entries(workflowTemplates).map(([name, fill]) => [`.github/workflows/${name}`, fill(blanks)]));
}
