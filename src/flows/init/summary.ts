import { getAgentType } from '../../agents/registry.ts';
import type { Session } from '../../core/session.ts';
import { count } from '../../text/figures.ts';
import { quoteForShell } from '../../text/shell.ts';
import { showList } from '../../text/wording.ts';
import { baselineCommand } from '../baseline/recorded.ts';
import type { BaselineEstimate } from './starter.ts';
import type { DetectedAgent } from './survey.ts';
import { listInstallCommands } from './workflows.ts';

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
}

function describeAgent({ agent, files, components, plugins }: DetectedAgent): string[] {
  const counts = (['skill', 'subagent', 'command'] as const).flatMap((kind) => {
    const { length } = components.filter((component) => component.kind === kind);
    return length > 0 ? count(length, kind) : [];
  });
  const lines = [
    files.length > 0 && `Found ${getAgentType(agent).cli?.harnessName ?? 'a system prompt'}: ${showList(files)}.`,
    plugins.length > 0 && `Found ${count(plugins.length, 'plugin')} for Claude Code: ${showList(plugins)}.`,
    counts.length > 0 && `  In all: ${counts.join(', ')}.`,
    plugins.length > manyPlugins &&
      "  They all load in every attempt. To test one alone, give it an agent with that plugin's folder under `plugins`.",
  ].filter((line) => line !== false);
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

/** Says what `init` did, and the three steps from there to a gate. */
export function describeScaffold(scaffold: Scaffold, session: Session): string {
  const { dir, found, files, starters, unowned, estimate } = scaffold;
  const baseline = baselineCommand({ ...session, evals: dir, scripted: false });
  const run = baseline.replace('baseline', 'run');
  const installs = listInstallCommands(found.map(({ agent }) => agent));
  const workflows = files.filter(({ path }) => path.includes('.github/workflows/'));
  const steps = [
    [
      `Set ANTHROPIC_API_KEY, and try the cases: ${run}`,
      ...installs.map((command) => `It needs the CLI: ${command}`),
      starters && `With no key, see the wiring work: ${run} --scripted`,
    ],
    [
      `Put your own cases in ${dir}/cases/, then record the baseline: ${baseline}`,
      estimate &&
        `With today's cases that is ${estimate.attempts} attempts, for very roughly $${Math.ceil(estimate.usd)}. Raise \`budget\` as you add more.`,
    ],
    [
      'Commit it all. On GitHub, add the secret ANTHROPIC_API_KEY and require the check `evals`.',
      workflows.some(({ done }) => done === 'wrote') &&
        'In the workflows, replace OWNER with the account that hosts the passbar action.',
      found.length > 0 &&
        workflows.some(({ done }) => done === 'kept') &&
        'The workflows that were kept do not gate this suite until each has a passbar step for it.',
      unowned && `Name an owner in ${unowned}, and uncomment its new lines.`,
    ],
  ];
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
