import type { AgentContext, Environment, Workspace } from '../../agents/agent.ts';
import type { Transcript } from '../../agents/transcript.ts';
import type { Check } from '../../suite/schema/checks.ts';
import type { Case } from '../../suite/suite.ts';

/** What a check may look at. */
export interface Evidence {
  testCase: Case;
  prompt: string;
  transcript: Transcript;
}

/** The attempt's workspace, and what it takes to run a command there. */
export interface EndState extends Evidence {
  project: AgentContext['project'];
  workspace: Workspace;
  env: Environment;
  signal: AbortSignal;
}

export type CheckName = Exclude<keyof Check, 'exact'>;
export type Wanted<Name extends CheckName> = NonNullable<Check[Name]>;

/** What was found instead of what was wanted, or undefined when the check holds. */
export type Miss = string | undefined;

export type Checker<Name extends CheckName> = (
  wanted: Wanted<Name>,
  evidence: Evidence,
  exact: boolean,
) => Miss | Promise<Miss>;
