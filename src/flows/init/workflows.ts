import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parse, stringify } from 'yaml';
import { formatInstallCommand } from '../../agents/coding/launcher.ts';
import { getAgentType, listCommands, listNamedFiles } from '../../agents/registry.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import { isFile } from '../../system/files/read.ts';
import { tryReading } from '../../system/imports/file-tree.ts';
import { toMapping } from '../../text/values.ts';
import { findInstall, findNearestFile } from './dependencies.ts';
import type { Language } from './frameworks.ts';
import { googleKey, isSecret } from './provider-keys.ts';
import { renderCheckStep, renderNewestCliJob, workflowTemplates } from './workflow-templates.ts';

interface Setup {
  repository: string;
  /** This is the project root, relative to the top of the repository. */
  project: string;
  dir: string;
  /** Where the Action is hosted, with its tag. By default it is that of the existing workflow, or a placeholder. */
  action: string | undefined;
  agents: AgentDefinition[];
  /** The keys and settings that the models need. */
  variables: string[];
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

const runtimes = {
  javascript: {
    code: /\.[cm]?[jt]sx?$/,
    uses: 'actions/setup-node@48b55a011bda9f5d6aeb4c2d9c7362e8dae4041e',
    input: 'node-version',
    versionFiles: ['.nvmrc', '.node-version'],
    version: '24',
  },
  python: {
    code: /\.py$/,
    uses: 'actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405',
    input: 'python-version',
    versionFiles: ['.python-version'],
    version: '3.13',
  },
};

/** Lists the folders in which an agent has code of this language. A command such as `npm start` may run any. */
function listCodeFolders(agent: AgentDefinition, language: Language): string[] {
  const files = listNamedFiles(agent).filter((file) => Object.values(runtimes).some(({ code }) => code.test(file)));
  if (files.length === 0) return listCommands(agent).length > 0 ? ['.'] : [];
  return files.filter((file) => runtimes[language].code.test(file)).map(posix.dirname);
}

const within = (folder: string) => (folder === '.' ? {} : { 'working-directory': folder });

function listPackageSteps({ repository, project, agents }: Setup, language: Language): object[] {
  const starts = agents.flatMap((agent) => listCodeFolders(agent, language)).map((each) => posix.join(project, each));
  const found = starts.flatMap((start) => findInstall(repository, start, language) ?? []);
  const installs = [...new Map(found.map(({ folder, commands }) => [folder, commands]))];
  if (installs.length === 0) return [];
  const { uses, input, versionFiles, version } = runtimes[language];
  const file = findNearestFile(repository, starts[0] as string, versionFiles);
  return [
    { uses, with: file ? { [`${input}-file`]: posix.join(file.folder, file.name) } : { [input]: version } },
    ...installs.map(([folder, commands]) => ({ run: commands.join('\n'), ...within(folder) })),
  ];
}

const readFromGitHub = (name: string) =>
  isSecret(name) ? `\${{ secrets.${name} }} # zizmor: ignore[secrets-outside-env]` : `\${{ vars.${name} }}`;

const googleKeyStep = `\
      - run: printenv ${googleKey} > "$RUNNER_TEMP/google-key.json"
        env:
          ${googleKey}: ${readFromGitHub(googleKey)}
`;

/** Anthropic's key is an input of the Action. It is always passed, because a judge needs it by default. */
function renderKeys(variables: string[]): string {
  const entries = variables
    .filter((name) => name !== 'ANTHROPIC_API_KEY')
    .map((name) =>
      name === googleKey
        ? `GOOGLE_APPLICATION_CREDENTIALS: \${{ runner.temp }}/google-key.json`
        : `${name}: ${readFromGitHub(name)}`,
    );
  return entries.length > 0 ? `        env:\n${entries.map((entry) => `          ${entry}\n`).join('')}` : '';
}

const placeholder = 'OWNER/passbar@v0';

/** Lists passbar's steps in a workflow, each with the folder of the suite that it gates. */
function listGates(file: string) {
  const jobs = tryReading(() => parse(readFileSync(file, 'utf8')).jobs);
  return Object.values(toMapping(jobs))
    .flatMap((job) => [toMapping(job).steps].flat().map(toMapping))
    .filter(({ uses }) => `${uses}`.includes('/passbar@'))
    .map(({ uses, with: given }) => {
      const { 'working-directory': root = '.', evals = 'evals' } = toMapping(given);
      return { uses: `${uses}`, folder: posix.join(`${root}`, `${evals}`, '.') };
    });
}

/**
 * Plans the workflows by their paths in the repository. If the usual workflow gates another suite, this one gets workflows
 * of its own, with a name made from its folder.
 */
export function planWorkflows(setup: Setup) {
  const { repository, project, dir, agents, variables } = setup;
  const suite = posix.join(project, dir);
  const usual = join(repository, '.github/workflows/passbar.yml');
  const gates = listGates(usual);
  const isGated = gates.some(({ folder }) => folder === suite);
  // A matrix may name any folder.
  const isAnother = !isGated && gates.length > 0 && !gates.some(({ folder }) => folder.includes('${{'));
  const suffix = isAnother ? `-${suite.replace(/\/evals$/, '').replace(/\W+/g, '-')}` : '';
  const action = setup.action ?? gates[0]?.uses ?? placeholder;
  const packageSteps = [...listPackageSteps(setup, 'javascript'), ...listPackageSteps(setup, 'python')];
  const toBlanks = (installs: string[]) => {
    const cliSteps =
      installs.length > 0 ? [{ name: 'Install the coding CLI', run: installs.join('\n') }, sandboxStep(agents)] : [];
    const install = lines([...packageSteps, ...cliSteps], 6) + (variables.includes(googleKey) ? googleKeyStep : '');
    return {
      install: install || '      # Install here what your agent needs: its packages, or a coding CLI.\n',
      place: lines({ ...within(project), ...(dir !== 'evals' && { evals: dir }) }, 10),
      keys: renderKeys(variables),
      suffix,
      action,
    };
  };
  const blanks = toBlanks(listInstallCommands(agents));
  const newest = listInstallCommands(agents.map((agent) => ({ ...agent, cli_version: 'latest' })));
  const nightlyJob = newest.length > 0 ? renderNewestCliJob(toBlanks(newest)) : '';
  const files = Object.entries(workflowTemplates).map(([name, fill]) => ({
    file: `.github/workflows/${name === 'passbar-accept.yml' ? name : name.replace('.', `${suffix}.`)}`,
    text: fill(blanks) + (name === 'passbar-drift.yml' ? nightlyJob : ''),
  }));
  return {
    files,
    check: `evals${suffix}`,
    hasPlaceholder: action === placeholder,
    missingStep: isFile(usual) && !isGated && !isAnother ? renderCheckStep(blanks).trimEnd() : undefined,
  };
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
