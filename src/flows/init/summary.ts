import { getAgentType } from '../../agents/registry.ts';
import type { Session } from '../../core/session.ts';
import { showList } from '../../text/wording.ts';
import { baselineCommand } from '../baseline/recorded.ts';
import type { DetectedAgent } from './survey.ts';
import { listCliPackages } from './workflows.ts';

export interface Scaffold {
  /** Empty when the project had a config already. */
  found: DetectedAgent[];
  /** Paths are relative to the project root. */
  files: { path: string; done: 'wrote' | 'added to' | 'kept' }[];
  /** The starter cases and their script were written. */
  starters: boolean;
  /** The CODEOWNERS file, if its new lines still lack an owner. */
  unowned?: string;
}

function describe({ agent, files }: DetectedAgent): string {
  if (files.length === 0) return 'Found no harness, so the suite starts with a small agent on the Messages API.';
  return `Found ${getAgentType(agent).cli?.harnessName ?? 'a system prompt'}: ${showList(files)}.`;
}

/** What `init` did, and the three steps from there to a gate. */
export function describeScaffold({ found, files, starters, unowned }: Scaffold, session: Session): string {
  const baseline = baselineCommand({ ...session, scripted: false });
  const run = baseline.replace('baseline', 'run');
  const packages = listCliPackages(found.map(({ agent }) => agent));
  const workflows = files.filter(({ path }) => path.includes('.github/workflows/'));
  const steps = [
    [
      `Set ANTHROPIC_API_KEY, and try the cases: ${run}`,
      packages.length > 0 && `It needs the CLI: npm install --global ${packages.join(' ')}`,
      starters && `With no key, see the wiring work: ${run} --scripted`,
    ],
    [`Put your own cases in ${session.evals}/cases/, then record the baseline: ${baseline}`],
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
    found.map(describe).join('\n') || 'This project has a suite already.',
    files.map(({ path, done }) => `  ${done.padEnd(9)} ${path}`).join('\n'),
    ['Next:', ...steps.map((lines, index) => `  ${index + 1}. ${lines.filter(Boolean).join('\n     ')}`)].join('\n'),
  ].join('\n\n');
}
