import { posix } from 'node:path';
import { readBaseline } from '../../baseline/format.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import type { Baseline } from '../../core/baseline.ts';
import type { Session } from '../../core/session.ts';
import type { Config, Suite } from '../../core/suite.ts';
import type { Base } from '../../project/revision.ts';
import { configPath, listEarlierAgents, peekConfig } from '../../suite/config/config.ts';
import { deletedSuite, loadSuite } from '../../suite/load.ts';
import { renameRecord } from '../../suite/renames.ts';
import type { BaseSuite } from '../baseline/base-suite.ts';
import { readBaseSuite } from '../baseline/base-suite.ts';
import { type Comparison, compareSuites } from '../baseline/comparison.ts';

/** A change under test. Every step of a check reads the head and the base through this. */
export interface OpenChange {
  suite: Suite;
  /** The change deletes the suite, so `suite` is empty. */
  isDeleted: boolean;
  /** The working tree's `baseline.json`, with the ids that its cases have now. */
  baseline: Baseline | undefined;
  /** The suite beside the base's, or with no base beside its own baseline. */
  comparison: Comparison;
  base: OpenBase | undefined;
}

export interface OpenBase {
  revision: Base;
  /** Undefined if the base has no baseline. */
  suite: BaseSuite | undefined;
  /** The base's project root, seen from the head's, and its suite's folder in that. A change may move them. */
  place: { root: string; dir: string };
  /** Undefined if it is missing or does not parse. */
  config: Config | undefined;
  /** The base's agents, ready to run under the head's settings. */
  agents: Record<string, AgentDefinition>;
}

async function readBase(revision: Base, head: Suite): Promise<OpenBase> {
  const suite = await readBaseSuite(revision, head);
  const place = suite?.place ?? { root: '', dir: head.dir };
  const config = peekConfig((await revision.read(posix.join(place.root, configPath(place.dir)))) ?? '');
  return { revision, suite, place, config, agents: listEarlierAgents(config, head.config) };
}

export async function openChange({ root, evals }: Session, revision: Base | undefined): Promise<OpenChange> {
  const deleted = revision?.changed.includes(configPath(evals)) ? deletedSuite(root, evals) : undefined;
  const suite = deleted ?? (await loadSuite(root, evals));
  const baseline = await readBaseline(root, suite.dir);
  const base = revision && (await readBase(revision, suite));
  const atBase = base?.suite && { revision: base.revision, suite: base.suite };
  const comparison = await compareSuites(suite, base ? undefined : baseline, atBase);
  if (base) base.agents = renameRecord(base.agents, comparison.renames.agents);
  return { suite, isDeleted: !!deleted, baseline: comparison.align(baseline), base, comparison };
}
