import type { AgentDefinition } from '../../core/agent.ts';
import type { Attempt } from '../../core/attempt.ts';
import type { Case } from '../../core/case.ts';
import type { Suite } from '../../core/suite.ts';
import { type Measurement, measureSideBySide } from '../../runner/rounds.ts';
import type { Runner } from '../../runner/runner.ts';
import { openHarness } from '../../suite/harness/harness.ts';
import { copyWorkingTree } from '../../system/git/working-tree.ts';
import { type HarnessRule, removeFromAgent, removeFromFiles } from './rules/rule.ts';
import type { HarnessVersion, Probe, ProbeResult, ProbeSteps } from './search/steps.ts';

/** One temporary copy of the project, and the version of an agent that runs in it now. */
interface Slot {
  copy?: ReturnType<typeof copyWorkingTree>;
  key?: string;
  measurement?: Measurement;
}

/** Each case that is worked on may need a copy of its own. */
export const getWidth = ({ config }: Suite): number => Math.min(config.concurrency, 16);

/** An answer that cannot be read is a failed attempt like any other. A crash, however late, says nothing about a rule. */
const isUnreadable = ({ error, stage }: Attempt) => error === 'agent' && stage !== undefined;

/** Runs cases on copies of the project that lack some rules. Copying is slow, so a copy is edited again and again. */
export class HarnessCopies {
  /** By case id. */
  readonly lastErrors = new Map<string, string>();
  /** By case id: the last attempt that had all the rules and did not pass. */
  readonly lastFailures = new Map<string, Attempt>();
  readonly #suite: Suite;
  readonly #runner: Runner;
  readonly #rules: HarnessRule[];
  /** The least recently used comes first. */
  readonly #slots = new Set<Slot>();

  constructor(suite: Suite, runner: Runner, rules: HarnessRule[]) {
    this.#suite = suite;
    this.#runner = runner;
    this.#rules = rules;
  }

  /** Makes the attempts that the steps ask for, until they have a result. */
  async run<Result>(steps: ProbeSteps<Result>, findCase: (id: string) => Case): Promise<Result> {
    let step = steps.next();
    while (!step.done) step = steps.next(await this.#runRound(step.value, findCase));
    return step.value;
  }

  async close(): Promise<void> {
    await Promise.allSettled(
      [...this.#slots].map(async ({ measurement, copy }) => {
        if (measurement) await this.#runner.release(measurement);
        await (await copy)?.remove();
      }),
    );
  }

  #runRound(probes: Probe[], findCase: (id: string) => Case): Promise<ProbeResult[][]> {
    const getKey = (id: string, version: HarnessVersion) => JSON.stringify([findCase(id).agent, version]);
    const needed = new Set(probes.flatMap(({ id, versions }) => versions.map((version) => getKey(id, version))));
    return Promise.all(
      probes.map(async ({ id, versions, count }) => {
        if (this.#runner.stopped) return versions.map((): ProbeResult => ({ attempts: [], short: 'stopped' }));
        const testCase = findCase(id);
        const sides = versions.map((version) =>
          version === 'project' ? this.#runner.head : this.#open(getKey(id, version), testCase.agent, version, needed),
        ) as [Measurement, ...Measurement[]];
        const [batches = []] = await measureSideBySide(sides, [{ testCase, counts: sides.map(() => count) }]);
        return batches.map(({ attempts, short }, side) => {
          const lacksRules = versions[side] !== 'project' && versions[side]?.length !== 0;
          for (const attempt of sides[side]?.attempts(id) ?? []) {
            if (attempt.outcome === 'error') this.lastErrors.set(id, attempt.reason);
            if (attempt.outcome !== 'pass' && !lacksRules) this.lastFailures.set(id, attempt);
          }
          const toOutcome = (attempt: Attempt) => (lacksRules && isUnreadable(attempt) ? 'fail' : attempt.outcome);
          return { attempts: (attempts as Attempt[]).map((attempt) => ({ outcome: toOutcome(attempt) })), short };
        });
      }),
    );
  }

  /** `needed` has the keys of all the versions that this round runs on. */
  #open(key: string, agent: string, version: readonly number[], needed: Set<string>): Measurement {
    const slots = [...this.#slots];
    const free = slots.find((each) => !needed.has(each.key ?? '') && !each.key?.endsWith(',[]]'));
    const slot = slots.find((each) => each.key === key) ?? free ?? {};
    this.#slots.delete(slot);
    this.#slots.add(slot);
    if (slot.key === key && slot.measurement) return slot.measurement;

    const { project, config } = this.#suite;
    const removed = version.map((rule) => this.#rules[rule] as HarnessRule);
    const [only] = removed;
    const name = !only ? 'copy' : `without:${removed.length > 1 ? 'several rules' : `${only.file}:${only.line}`}`;
    const released = slot.measurement && this.#runner.release(slot.measurement);
    const open = async () => {
      await released;
      slot.copy ??= copyWorkingTree(project, openHarness(project, ...Object.values(config.agents)).files);
      return {
        project: await (await slot.copy).edit(removeFromFiles(removed)),
        agents: { [agent]: removeFromAgent(agent, config.agents[agent] as AgentDefinition, removed) },
      };
    };
    slot.key = key;
    slot.measurement = this.#runner.on(name, open, { required: true });
    return slot.measurement;
  }
}
