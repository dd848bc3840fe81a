import { appendFileSync, lstatSync, mkdirSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { getAgentType } from '../../agents/registry.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import type { Session } from '../../core/session.ts';
import type { Document } from '../../documents/document.ts';
import { indexProjectFiles } from '../../project/files.ts';
import { readCaseFolder } from '../../suite/cases/files.ts';
import { configPath, peekConfig } from '../../suite/config/config.ts';
import { resolveInProject, toProjectPath } from '../../system/files/paths.ts';
import { isFile, isFolder, listFilesUnder, readProjectFile } from '../../system/files/read.ts';
import { findRepositoryRoot, git } from '../../system/git/git.ts';
import { count } from '../../text/figures.ts';
import { quoteForShell } from '../../text/shell.ts';
import { isMapping } from '../../text/values.ts';
import { showList } from '../../text/wording.ts';
import { baselineCommand } from '../baseline/recorded.ts';
import { findImportable } from '../import/formats/registry.ts';
import { readManifests } from './dependencies.ts';
import { isSecret, listModelVariables } from './provider-keys.ts';
import type { BaselineEstimate } from './starter.ts';
import {
  defaultJudge,
  estimateBaseline,
  isOffer,
  listStarters,
  renderCases,
  renderConfig,
  renderScript,
  scriptPath,
  starterSystemPrompt,
} from './starter.ts';
import type { DetectedAgent } from './survey.ts';
import { detectAgents } from './survey.ts';
import { listInstallCommands, planCodeowners, planWorkflows } from './workflows.ts';

export interface Scaffold {
  /** The suite's folder. */
  dir: string;
  /** The rule by which git ignores the suite, if there is one. */
  ignoredBy?: string;
  estimate?: BaselineEstimate;
  /** Empty when the project had a config already. */
  found: DetectedAgent[];
  /** Paths are relative to the project root. */
  files: { path: string; done: 'wrote' | 'added to' | 'kept' }[];
  /** The cases of other eval tools, which `passbar import` can convert. */
  importable: string[];
  /** The starter cases and their script were written. */
  starters: boolean;
  /** The CODEOWNERS file, if its new lines still lack an owner. */
  unowned?: string;
  /** The keys and settings that the models need. */
  variables: string[];
  /** The name of the job that gates the suite. */
  check: string;
  /** The workflows do not say yet where the Action is hosted. */
  hasPlaceholder: boolean;
  /** The step that an existing workflow needs, to gate this suite. */
  missingStep?: string;
}

const byDepth = (a: string, b: string) => a.split('/').length - b.split('/').length;

function describeAgent({ agent, files, components, plugins, connection }: DetectedAgent): string[] {
  if (connection) return [`Found ${connection.title}: ${showList(files)}.`];
  const counts = (['skill', 'subagent', 'command'] as const).flatMap((kind) => {
    const { length } = components.filter((component) => component.kind === kind);
    return length > 0 ? count(length, kind) : [];
  });
  const lines = [
    files.length > 0 &&
      `Found ${getAgentType(agent).cli?.harnessName ?? 'a system prompt'}: ${showList(files.toSorted(byDepth))}.`,
    plugins.length > 0 && `Found ${count(plugins.length, 'plugin')} for Claude Code: ${showList(plugins)}.`,
    counts.length > 0 && `  In all: ${counts.join(', ')}.`,
    agent.mocks && `  Its MCP servers have stand-ins, under \`mocks\`: ${showList(Object.keys(agent.mocks))}.`,
    plugins.length > manyPlugins &&
      "  They all load in every attempt. To test one alone, give it an agent with that plugin's folder under `plugins`.",
  ].filter((line) => typeof line === 'string');
  return lines.length > 0 ? lines : ['Found no harness, so the suite starts with a small agent on the Messages API.'];
}

const manyPlugins = 5;

function listWarnings({ dir, found, ignoredBy }: Scaffold, { evals }: Session): string[] {
  return [
    ...found.flatMap(({ warnings }) => warnings),
    dir !== evals &&
      `${evals}/ has another tool's cases, so the suite is in ${dir}/. Give every command \`--evals ${dir}\`.`,
    ignoredBy &&
      `Git ignores files in ${dir}/ (${ignoredBy}), so the suite would not be committed. Change that rule, or delete the files above and run \`passbar init --evals passbar-evals\`.`,
  ].flatMap((warning) => (warning ? `Warning: ${warning}` : []));
}

const mostImports = 5;

function offerImports(paths: string[], command: string): string {
  if (paths.length === 0) return '';
  const commands = paths.slice(0, mostImports).map((path) => `${command} ${quoteForShell(path)}`);
  const more =
    paths.length > mostImports
      ? [`There are ${paths.length - mostImports} more. \`${command} .\` takes them all.`]
      : [];
  return ["Found another eval tool's cases. To add them to the suite:", ...commands, ...more].join('\n  ');
}

/** Says what `init` did, and the steps from there to a gate. */
export function describeScaffold(scaffold: Scaffold, session: Session): string {
  const { dir, found, files, starters, unowned, estimate, variables } = scaffold;
  const modules = found.flatMap(({ connection }) => connection?.path ?? []);
  const isLater = starters && found.some((each) => isOffer(each, found));
  const [secrets, settings] = [variables.filter(isSecret), variables.filter((name) => !isSecret(name))];
  const baseline = baselineCommand({ ...session, evals: dir, scripted: false });
  const run = baseline.replace('baseline', 'run');
  const installs = listInstallCommands(found.map(({ agent }) => agent));
  const workflows = files.filter(({ path }) => path.includes('.github/workflows/'));
  const steps = [
    modules.length > 0 &&
      !isLater && [
        `Connect your agent in ${modules.join(' and ')}. Until then, every run fails.`,
        `If it is a service, or is in another language, give it the type \`http\` or \`command\` in ${configPath(dir)}.`,
      ],
    [
      `${variables.length > 0 ? `Set ${variables.join(', ')}, and try` : 'Try'} the cases: ${run}`,
      ...installs.map((command) => `It needs the CLI: ${command}`),
      starters && `With no key, see the wiring work: ${run} --scripted`,
    ],
    [
      `Put your own cases in ${dir}/cases/, then record the baseline: ${baseline}`,
      estimate &&
        `With today's cases that is ${estimate.attempts} attempts, for very roughly $${Math.ceil(estimate.usd)}. Raise \`budget\` as you add more.`,
    ],
    [
      `Commit it all. On GitHub, ${secrets.length > 0 ? `add the ${secrets.length > 1 ? 'secrets' : 'secret'} ${secrets.join(', ')} and ` : ''}require the check \`${scaffold.check}\`.`,
      settings.length > 0 && `Add these as repository variables: ${settings.join(', ')}.`,
      scaffold.hasPlaceholder &&
        workflows.some(({ done }) => done === 'wrote') &&
        'In the workflows, replace OWNER with the account that hosts the passbar action. `--action` does that for you.',
      found.length > 0 &&
        scaffold.missingStep &&
        `The passbar.yml that was kept does not gate this suite. Add this step to its job, after the checkout:\n\n${scaffold.missingStep}\n`,
      unowned && `Name an owner in ${unowned}, and uncomment its new lines.`,
    ],
    isLater && [
      `To gate your own agent too, connect it in ${modules.join(' and ')}, and uncomment it in ${configPath(dir)}.`,
      'If you do not want that, delete the module.',
    ],
  ].filter((step) => step !== false);
  return [
    found.flatMap(describeAgent).join('\n') || 'This project has a suite already.',
    files.map(({ path, done }) => `  ${done.padEnd(9)} ${path}`).join('\n'),
    listWarnings(scaffold, session).join('\n'),
    offerImports(scaffold.importable, baseline.replace('baseline', 'import')),
    ['Next:', ...steps.map((lines, index) => `  ${index + 1}. ${lines.filter(Boolean).join('\n     ')}`)].join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

const starterPath = (dir: string) => posix.join(dir, 'cases/starter.yaml');

/** Plans the suite's own files. Only a suite with no cases gets the starter cases. */
async function planSuite(root: string, dir: string, found: DetectedAgent[], judge: AgentDefinition | undefined) {
  const { documents, problems } = await readCaseFolder(root, posix.join(dir, 'cases'));
  const starters = documents.length + problems.length === 0 ? listStarters(found) : undefined;
  const estimate = estimateBaseline(found, (starters ? [...starters.values()].flat() : documents).length);
  const files = new Map([
    [configPath(dir), renderConfig(found, starters && ((name) => scriptPath(dir, name, starters)), estimate, judge)],
  ]);
  for (const { agent, files: harness, connection } of found) {
    if (connection) files.set(connection.path, connection.text);
    if (agent.system && harness.length === 0) files.set(agent.system, starterSystemPrompt);
  }
  if (starters) {
    files.set(starterPath(dir), renderCases(starters));
    for (const [name, list] of starters) files.set(scriptPath(dir, name, starters), renderScript(list));
  }
  return { files, estimate };
}

const gradingKeys = ['checks', 'expected', 'verify', 'rubric', 'must_mention', 'unacceptable'];

/** A suite can share its folder with another tool, unless that tool has a `cases` folder or a `baseline.json` there. */
export async function chooseFolder(root: string, dir: string): Promise<string> {
  if (isFile(join(root, configPath(dir)))) return dir;
  const cases = posix.join(dir, 'cases');
  const { documents } = await readCaseFolder(root, cases);
  const isOurs = ({ value }: Document) =>
    isMapping(value) && (value.id ?? value.case_id) && gradingKeys.some((key) => key in value);
  const hasFiles =
    isFolder(resolveInProject(root, cases)) && listFilesUnder(root, cases).some((file) => !file.includes('/.'));
  const isTaken = !documents.some(isOurs) && (hasFiles || isFile(join(root, dir, 'baseline.json')));
  return isTaken ? posix.join(dir, 'passbar') : dir;
}

/** Finds the files and folders of other eval tools that no case names as its origin. */
async function findUnimported(root: string, dir: string): Promise<string[]> {
  const { documents } = await readCaseFolder(root, posix.join(dir, 'cases'));
  const origins = documents.map(({ value }) => `${Object(value).origin}`);
  const { paths } = await indexProjectFiles(root, dir);
  return findImportable(paths).filter((path) => !origins.some((origin) => origin.startsWith(path)));
}

/** Returns the rule by which git ignores the suite, as in `.gitignore:12`. */
async function findIgnoreRule(root: string, dir: string): Promise<string | undefined> {
  const files = [configPath(dir), posix.join(dir, 'baseline.json'), starterPath(dir)];
  const output = await git(root, ['check-ignore', '--verbose', '--', ...files]).catch(() => '');
  return /^(.+?:\d+):(?!!)/m.exec(output)?.[1];
}

/** Writes the suite, the workflows and the CODEOWNERS lines that a project does not have yet. Nothing is overwritten. */
export async function init(
  { root, evals, env }: Session,
  { owner, action }: { owner?: string; action?: string },
): Promise<Scaffold> {
  const dir = await chooseFolder(root, evals);
  const configured = isFile(join(root, configPath(dir)));
  const found = configured ? [] : await detectAgents(root, dir, env);
  const config = configured ? peekConfig(readProjectFile(root, configPath(dir))) : undefined;
  const repository = await findRepositoryRoot(root);
  const project = toProjectPath(repository, root);
  const importable = await findUnimported(root, dir);
  // Other tools' cases mostly need a judge, and an import never changes the config.
  const judge = importable.length > 0 ? defaultJudge : undefined;
  const defined = configured ? [...Object.values(config?.agents ?? {}), config?.judge, config?.user] : [judge];
  const agents = [...found.map(({ agent }) => agent), ...defined.filter((agent) => agent !== undefined)];
  const variables = listModelVariables(agents, readManifests(await indexProjectFiles(root, dir)));
  const { files: ofSuite, estimate } = configured
    ? { files: new Map([[configPath(dir), '']]), estimate: undefined }
    : await planSuite(root, dir, found, judge);
  const { files: workflows, ...gate } = planWorkflows({ repository, project, dir, action, agents, variables });
  const owners = planCodeowners(repository, posix.join(project, dir), owner);

  // Every path is checked before the first is written.
  const planned = [
    ...[...ofSuite].map(([file, text]) => ({ path: resolveInProject(root, file), text, append: false })),
    ...workflows.map(({ file, text }) => ({ path: resolveInProject(repository, file), text, append: false })),
    { path: resolveInProject(repository, owners.file), text: owners.addition, append: owners.addition !== '' },
  ];
  const files = planned.map(({ path, text, append }): Scaffold['files'][number] => {
    const shown = toProjectPath(root, path);
    const there = lstatSync(path, { throwIfNoEntry: false }) !== undefined;
    if (there && !append) return { path: shown, done: 'kept' };
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(path, text);
    return { path: shown, done: there ? 'added to' : 'wrote' };
  });
  return {
    dir,
    found,
    files,
    estimate,
    importable,
    variables,
    ...gate,
    ignoredBy: await findIgnoreRule(root, dir),
    unowned: !owner && owners.addition ? owners.file : undefined,
    starters: ofSuite.has(starterPath(dir)),
  };
}
