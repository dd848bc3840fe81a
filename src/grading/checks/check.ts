import type { AgentContext, Workspace } from '../../core/agent.ts';
import type { Case } from '../../core/case.ts';
import type { Environment } from '../../core/session.ts';
import type { Transcript } from '../../core/transcript.ts';
import type { Check } from './schema.ts';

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
