import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { stringify } from 'yaml';
import { formatInstallCommand } from '../../agents/coding/launcher.ts';
import { getAgentType, listFileSettings } from '../../agents/registry.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import { isFile } from '../../system/files/read.ts';
import { renderNewestCliJob, workflowTemplates } from './workflow-templates.ts';

interface Setup {
  /** This is the project root, relative to the top of the repository. */
  project: string;
  dir: string;
  agents: AgentDefinition[];
  /** The project has an npm lock file. */
  npm: boolean;
}

export const listInstallCommands = (agents: AgentDefinition[]): string[] => [
  ...new Set(
    agents.flatMap((agent) => {
      const { cli } = getAgentType(agent);
      // The version goes into a shell line.
      return cli ? formatInstallCommand(cli.npmPackage, agent.cli_version?.match(/^[\w.-]+$/)?.[0] ?? cli.version) : [];
    }),
  ),
];

function sandboxStep(agents: AgentDefinition[]) {
  const packages = new Set(['bubblewrap', ...agents.flatMap((agent) => getAgentType(agent).cli?.systemPackages ?? [])]);
  return {
    name: 'Install bubblewrap, which hides the checkout from the agent',
    run: `sudo apt-get update && sudo apt-get install -y ${[...packages].join(' ')}
sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
`,
  };
}

const lines = (value: object, indent: number): string =>
  Object.keys(value).length === 0 ? '' : stringify(value, { lineWidth: 0 }).replace(/^(?=.)/gm, ' '.repeat(indent));

/** Returns the three workflows by their paths in the repository. */
export function renderWorkflows({ project, dir, agents, npm }: Setup): Map<string, string> {
  const within = project === '.' ? {} : { 'working-directory': project };
  const runsModules = agents.some((agent) => listFileSettings(agent).some(([, file]) => /\.[cm]?[jt]sx?$/.test(file)));
  const toBlanks = (installs: string[]) => {
    const steps = [
      ...(npm && runsModules ? [{ run: 'npm ci', ...within }] : []),
      ...(installs.length > 0
        ? [{ name: 'Install the coding CLI', run: installs.join('\n') }, sandboxStep(agents)]
        : []),
    ];
    return {
      install: lines(steps, 6) || '      # Install here what your agent needs: its packages, or a coding CLI.\n',
      place: lines({ ...within, ...(dir !== 'evals' && { evals: dir }) }, 10),
    };
  };
  const blanks = toBlanks(listInstallCommands(agents));
  const newest = listInstallCommands(agents.map((agent) => ({ ...agent, cli_version: 'latest' })));
  const nightlyJob = newest.length > 0 ? renderNewestCliJob(toBlanks(newest)) : '';
  return new Map(
    Object.entries(workflowTemplates).map(([name, fill]) => [
      `.github/workflows/${name}`,
      fill(blanks) + (name === 'passbar-drift.yml' ? nightlyJob : ''),
    ]),
  );
}

/** GitHub looks for the file in this order. It reads only the first, so a new file could hide the one in use. */
const places = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'] as const;

const heading = '# passbar: a pull request can edit its own gate, so these need an owner.';

/**
 * The lines to add to the repository's CODEOWNERS, or none if it has them. With no owner they are comments,
 * since a pattern with no owner takes the ownership of those files away.
 */
export function planCodeowners(repository: string, suiteFolder: string, owner: string | undefined) {
  const file = places.find((place) => isFile(join(repository, place))) ?? places[0];
  const before = isFile(join(repository, file)) ? readFileSync(join(repository, file), 'utf8') : '';
  const suite = posix.join('/', suiteFolder, '/').replace(/[ #]/g, '\\$&');
  const lines = ['/.github/workflows/', `/${file}`, `${suite}passbar.yaml`, `${suite}baseline.json`]
    .filter((path) => !before.split('\n').some((line) => line.replace(owner ? '' : /^# /, '').startsWith(`${path} `)))
    .map((path) => (owner ? `${path} ${owner}` : `# ${path} @your-org/your-team`));
  if (lines.length === 0) return { file, addition: '' };
  const gap = before === '' ? '' : before.endsWith('\n') ? '\n' : '\n\n';
  const addition = `${gap}${[heading, ...lines].join('\n')}\n`;
  return { file, addition: before.includes('\r\n') ? addition.replaceAll('\n', '\r\n') : addition };
}
