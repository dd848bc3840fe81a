import { join } from 'node:path';
import { getAgentType } from '../../agents/registry.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import type { Case } from '../../core/case.ts';
import type { ProjectFiles } from '../../core/harness.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import type { Checkout } from '../../project/checkout.ts';
import { indexProjectFiles } from '../../project/files.ts';
import { openHarness } from '../../project/harness.ts';
import type { Borrowed } from '../../project/revision.ts';
import type { Measurement } from '../../runner/measurement.ts';
import type { Runner } from '../../runner/runner.ts';
import { withoutCredentials, withoutSharedPython } from '../../system/environment.ts';
import { describeExit, runProcess } from '../../system/process.ts';
import { shorten } from '../../text/wording.ts';
import type { OpenBase } from './change.ts';

/** The base commit, as something that cases can run on. Nothing is copied or built until an attempt needs it. */
export interface BaseSide {
  measurement: Measurement;
  /** The agents that the base's config defines. */
  agents: Record<string, AgentDefinition>;
  /** The changed files, installed packages aside. */
  listChanged(): Promise<string[]>;
  /** The base commit with some of the changed files kept, as a version to measure. */
  openCopyWith(name: string, kept: string[], agents: Record<string, AgentDefinition>): Measurement;
  /** Why the base was of no use for this case, if it was tried. */
  explainFailure(testCase: Case): string | undefined;
  close(): Promise<void>;
}

export function openBaseSide(session: Session, suite: Suite, runner: Runner, base: OpenBase): BaseSide {
  const { revision, place, config, agents } = base;
  const here = { root: '', dir: suite.dir };
  // A change may rename its build script, so the base is built with its own command if it has one.
  const baseSetup = config?.baseSetup ?? suite.config.baseSetup;
  const opened: Checkout[] = [];
  /** By agent: why it would not be the agent that the base commit had. */
  const unfaithful = new Map<string, string>();

  async function openCopy(kept: string[], { root, dir }: typeof place, setup?: string[]): Promise<ProjectFiles> {
    const copy = await revision.checkout({ kept, installsItself: baseSetup !== undefined });
    opened.push(copy);
    if (setup) await runSetup(session, setup, join(copy.root, root));
    return indexProjectFiles(join(copy.root, root), dir);
  }

  const measurement = runner.on('base', async () => {
    const made = await revision.inspect();
    for (const [name, now] of Object.entries(suite.config.agents)) {
      const before = Object.hasOwn(agents, name) ? agents[name] : undefined;
      const reason = explainUnfaithful(before, now, baseSetup ? undefined : made, suite);
      if (reason) unfaithful.set(name, reason);
    }
    const faithful = Object.entries(agents).filter(([name]) => !unfaithful.has(name));
    return {
      agents: Object.fromEntries(faithful),
      project: faithful.length > 0 ? await openCopy([], place, baseSetup) : suite.project,
    };
  });

  return {
    measurement,
    agents,
    listChanged: async () => (await revision.inspect()).sources,
    openCopyWith: (name, kept, definitions) =>
      runner.on(name, async () => ({
        project: await openCopy(kept, here, suite.config.baseSetup ?? baseSetup),
        agents: definitions,
      })),
    explainFailure({ id, agent }) {
      const tally = measurement.tallies.get(id);
      if (tally?.short === 'stopped') {
        const failure = measurement.failure && `The base commit could not be run: ${measurement.failure}`;
        return unfaithful.get(agent) ?? failure ?? 'The run ended before the base commit was measured.';
      }
      const error = measurement.attempts(id).findLast(({ outcome }) => outcome === 'error');
      const advice = baseSetup || tally?.short ? '' : ' If it has to be built or installed first, set `base_setup`.';
      return error && `Attempts on the base commit ended in errors (${shorten(error.reason, 200)}).${advice}`;
    },
    close: async () => void (await Promise.all(opened.map((copy) => copy.remove()))),
  };
}

/** `borrowing` is set if the copy borrows what is installed and built, and does not make its own. */
function explainUnfaithful(
  before: AgentDefinition | undefined,
  now: AgentDefinition,
  borrowing: Borrowed | undefined,
  suite: Suite,
) {
  if (!before) return 'The base commit does not define this agent.';
  if (getAgentType(before).runsAtCommit?.(before) === false) {
    return 'The agent is a service that passbar did not start, so there is no base commit of it to run.';
  }
  if (!borrowing) return undefined;
  const harness = openHarness(suite.project, before, now);
  const installed = borrowing.installed.find(harness.includes);
  if (installed)
    return `${installed} changed, so what is installed here is not what the base commit had. Set \`base_setup\` to install that.`;
  const built = harness.files.find(borrowing.isIgnored);
  return (
    built &&
    `${built} is not in git, so the base commit's own version of it is missing. Set \`base_setup\` to build it.`
  );
}

async function runSetup({ env, signal, log }: Session, command: string[], cwd: string): Promise<void> {
  log.note(`Preparing the base commit with \`${command.join(' ')}\`.`);
  const limit = AbortSignal.any([signal, AbortSignal.timeout(longestSetupMs)]);
  const result = await runProcess({
    command,
    cwd,
    env: { ...withoutSharedPython(withoutCredentials(env)), PWD: cwd },
    signal: limit,
  });
  if (result.code !== 0) throw new Error(describeExit('`base_setup`', result));
}

const longestSetupMs = 30 * 60 * 1000;
