import { getHarnessGlobs } from '../../agents/registry.ts';
import type { SuiteFacts } from '../../baseline/differences.ts';
import { baselinePath, parseBaseline } from '../../baseline/format.ts';
import type { Baseline } from '../../core/baseline.ts';
import { UsageError } from '../../core/errors.ts';
import type { Session } from '../../core/session.ts';
import type { Config, Suite } from '../../core/suite.ts';
import type { Base } from '../../project/revision.ts';
import { listAcceptFlags } from '../../report/approvals.ts';
import { getCaseFacts, getPolicy, listGraderParts } from '../../suite/fingerprints.ts';
import { digestGraderImports } from '../../suite/harness/graders.ts';
import { listHoldoutNames } from '../../suite/holdouts/open.ts';
import { quoteForShell } from '../../text/shell.ts';

/** Returns `passbar baseline` with the flags that this session's user needs. */
export const baselineCommand = ({ typedRoot, evals, scripted }: Session, ...flags: string[]): string =>
  [
    'passbar baseline',
    ...(evals === 'evals' ? [] : ['--evals', quoteForShell(evals)]),
    ...(typedRoot ? ['-C', quoteForShell(typedRoot)] : []),
    ...(scripted ? ['--scripted'] : []),
    ...flags,
  ].join(' ');

/** Returns the command that approves these weakenings, from a `command` that has `--new`. */
export const formatApprovalCommand = (command: string, names: string[]): string =>
  [command, ...listAcceptFlags(names), '--note "why"'].join(' ');

export async function readBaselineAt(base: Base, dir: string): Promise<Baseline | undefined> {
  const text = await base.read(baselinePath(dir));
  try {
    return text === undefined ? undefined : parseBaseline(text, `${base.commit.slice(0, 7)}:${baselinePath(dir)}`);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const stuck = 'This is the base commit’s file, so a change that repairs it has to be merged without the gate.';
    throw new UsageError(error.problems.map((problem) => ({ ...problem, message: `${problem.message} ${stuck}` })));
  }
}

export function requireSameModels(scripted: boolean, baseline: Baseline | undefined, dir: string): void {
  if (!baseline || baseline.scripted === scripted) return;
  const [was, is] = scripted ? ['live', 'scripted'] : ['scripted', 'live'];
  throw new UsageError({
    file: baselinePath(dir),
    message: `The baseline is ${was} and this run is ${is}. Scripted results are never compared with live ones.`,
    fix: `Run ${scripted ? 'without' : 'with'} --scripted, or record a whole ${is} baseline.`,
  });
}

export const listHarnesses = ({ agents }: Config, { prefix }: Suite['project']): SuiteFacts['harnesses'] =>
  Object.fromEntries(Object.entries(agents).map(([name, agent]) => [name, getHarnessGlobs(agent, prefix)]));

export async function getSuiteFacts(suite: Suite): Promise<SuiteFacts> {
  return {
    policy: getPolicy(suite),
    prices: suite.config.prices,
    harnesses: listHarnesses(suite.config, suite.project),
    cases: new Map(suite.cases.map((testCase) => [testCase.id, getCaseFacts(testCase)])),
    holdouts: await listHoldoutNames(suite),
    graderImports: digestGraderImports(suite),
    graders: listGraderParts(suite),
  };
}
