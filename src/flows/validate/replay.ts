import { getAgentType } from '../../agents/registry.ts';
import type { Case } from '../../core/case.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import { openLibrary } from '../../runner/replay/library.ts';
import { isTimed } from '../../runner/replay/replayer.ts';

/** Cases that every check pays for, and why. */
export interface Unreplayable {
  ids: string[];
  why: string;
  /** The value that changes, as two runs had it. */
  samples: string[];
}

/** Goes by the latest recordings. `unobserved` are the cases whose baseline saw no request. */
export async function findUnreplayable(session: Session, suite: Suite, unobserved: (id: string) => boolean) {
  const library = await openLibrary(session);

  async function explain(testCase: Case): Promise<Omit<Unreplayable, 'ids'> | undefined> {
    const agent = suite.config.agents[testCase.agent];
    const unsteady = (await library.find(testCase.id))?.unsteady;
    if (unsteady) {
      const samples = [unsteady.removed[0], unsteady.added[0]].filter((line) => line !== undefined);
      return { why: `${unsteady.place} changes from run to run`, samples };
    }
    const why =
      (suite.config.reuse === false && 'the config has `reuse: false`') ||
      (agent && getAgentType(agent).runsAtCommit?.(agent) === false && 'a part of the agent runs elsewhere') ||
      (unobserved(testCase.id) && 'the requests go past the gateway') ||
      (isTimed(testCase, suite) && 'the time is checked, and a replay measures none');
    return why ? { why, samples: [] } : undefined;
  }

  const groups = new Map<string, Unreplayable>();
  for (const testCase of suite.cases) {
    const found = await explain(testCase);
    if (!found) continue;
    const group = groups.get(found.why) ?? { ...found, ids: [] };
    groups.set(found.why, group);
    group.ids.push(testCase.id);
  }
  return [...groups.values()];
}
