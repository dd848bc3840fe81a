import type { Reason } from '../gate/decision.ts';
import type { Tally } from '../gate/tally.ts';
import type { Attempt } from '../report/report.ts';
import type { AgentDefinition } from '../suite/schema/agents.ts';
import type { Case } from '../suite/suite.ts';

/** The files and agent definitions under test. */
export interface Harness {
  /** `head`, `base`, or `reverted:<file>`. */
  name: string;
  /** The project root, or a copy of it. */
  root: string;
  agents: Record<string, AgentDefinition>;
}

/** The attempts made on one harness. */
export interface Measurement {
  /** One round: so many more graded attempts of each case. A case that falls short says so in its tally. */
  measure(round: Iterable<readonly [Case, number]>): Promise<void>;
  /** By case id. */
  readonly tallies: ReadonlyMap<string, Tally>;
  attempts(id: string): Attempt[];
}

/** One run. Its measurements share the budget, the concurrency limit and the journal. */
export interface Runner {
  readonly head: Measurement;
  /** Measures the same cases, graded the same way, on another harness. */
  on(harness: Harness): Measurement;
  /** Why the run ended early, if it did. */
  readonly stopped: Reason | undefined;
}
