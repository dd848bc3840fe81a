import { posix } from 'node:path';
import type { AgentDefinition } from '../../core/agent.ts';
import type { Attempt } from '../../core/attempt.ts';
import type { Case } from '../../core/case.ts';
import { memoize } from '../../core/memoize.ts';
import type { Suite } from '../../core/suite.ts';
import type { Steps } from '../../gate/steps.ts';
import type { Checkout } from '../../project/checkout.ts';
import { editProject } from '../../project/checkout.ts';
import { shareFiles } from '../../project/copy-files.ts';
import { findTop } from '../../project/files.ts';
import { openHarness } from '../../project/harness.ts';
import { openWorkingTree } from '../../project/revision.ts';
import { type Measurement, playSteps } from '../../runner/measurement.ts';
import type { Runner } from '../../runner/runner.ts';
import { isCodeFile } from '../../system/imports/follow.ts';
import { type HarnessRule, removeFromAgent, removeFromFiles, removeFromPrompt } from './rules/rule.ts';
import type { HarnessVersion } from './search/steps.ts';
import { lacksRules } from './search/steps.ts';
import { skipUnaffected } from './unaffected.ts';

/** One temporary copy of the project, and the version of an agent that runs in it now. */
interface Slot {
  copy?: Promise<Checkout>;
  key?: string;
  /** The copy with all the rules is needed again and again, so its slot is never given away. */
  isWhole?: boolean;
  measurement?: Measurement;
}

/** Each case that is worked on may need a copy of its own. */
export const getWidth = ({ config }: Suite): number => Math.min(config.concurrency, 16);

/** Runs cases on copies of the project that lack some rules. Copying is slow, so a copy is edited again and again. */
export class HarnessCopies {
  /** The rules that have been taken out of some request. */
  readonly met = new Set<HarnessRule>();
  /** By case id: the versions that it ran on, the latest last. Each says whether it lacks rules. */
  readonly #ranOn = new Map<string, Map<Measurement, boolean>>();
  /** By key. A version keeps its attempts, and so their numbers, when it gives up its slot. */
  readonly #versions = new Map<string, Measurement>();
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
  run<Result>(steps: Steps<Result, HarnessVersion>, findCase: (id: string) => Case): Promise<Result> {
    const getKey = (id: string, version: HarnessVersion) => JSON.stringify([findCase(id).agent, version]);
    return playSteps(steps, findCase, (version, { id, agent }, round) => {
      const needed = new Set([...round].flatMap((probe) => probe.versions.map((each) => getKey(probe.id, each))));
      const side = version === 'project' ? this.#runner.head : this.#find(getKey(id, version), agent, version, needed);
      const sides = this.#ranOn.get(id) ?? new Map<Measurement, boolean>();
      sides.delete(side);
      this.#ranOn.set(id, sides.set(side, lacksRules(version)));
      return side;
    });
  }

  findLastError(id: string): string | undefined {
    const attempts = [...(this.#ranOn.get(id)?.keys() ?? [])].flatMap((side) => side.attempts(id));
    return attempts.findLast(({ outcome }) => outcome === 'error')?.reason;
  }

  /** Finds the last attempt that had all the rules and did not pass. */
  findLastFailure(id: string): Attempt | undefined {
    const attempts = [...(this.#ranOn.get(id) ?? [])].flatMap(([side, lacks]) => (lacks ? [] : side.attempts(id)));
    return attempts.findLast(({ outcome }) => outcome !== 'pass');
  }

  async close(): Promise<void> {
    await Promise.allSettled(
      [...this.#slots].map(async ({ measurement, copy }) => {
        if (measurement) await this.#runner.release(measurement);
        await (await copy)?.remove();
      }),
    );
    await Promise.allSettled(this.#share.results().map(async (shared) => (await shared).remove()));
  }

  readonly #openHarness = memoize(() => {
    const { project, config } = this.#suite;
    const harness = openHarness(project, ...Object.values(config.agents));
    return { needed: harness.files, loaded: new Set(harness.loaded) };
  });

  /** Copies share only the code that no agent loads. An agent may write any other file again from its rules. */
  readonly #share = memoize(() => {
    const { project } = this.#suite;
    const { loaded } = this.#openHarness();
    const unloaded = [...project.paths, ...project.outside].filter((path) => isCodeFile(path) && !loaded.has(path));
    return shareFiles(
      findTop(project),
      unloaded.map((path) => posix.join(project.prefix, path)),
    );
  });

  async #makeCopy(): Promise<Checkout> {
    return openWorkingTree(this.#suite.project, this.#openHarness().needed, await this.#share()).checkout();
  }

  /** `needed` has the keys of all the versions that have attempts under way. */
  #find(key: string, agent: string, version: readonly number[], needed: Set<string>): Measurement {
    this.#open(key, agent, version, needed);
    const getCopy = () => [...this.#slots].find((slot) => slot.key === key)?.measurement as Measurement;
    const measurement =
      this.#versions.get(key) ?? skipUnaffected(this.#suite, this.#runner, getCopy, version.length > 0);
    this.#versions.set(key, measurement);
    return measurement;
  }

  #open(key: string, agent: string, version: readonly number[], needed: Set<string>): void {
    const slots = [...this.#slots];
    const free = slots.find((each) => !needed.has(each.key ?? '') && !each.isWhole);
    const slot = slots.find((each) => each.key === key) ?? free ?? {};
    this.#slots.delete(slot);
    this.#slots.add(slot);
    if (slot.key === key && slot.measurement) return;

    const { project, config } = this.#suite;
    const removed = version.map((rule) => this.#rules[rule] as HarnessRule);
    const sent = removed.filter(({ removal }) => removal.of === 'request');
    const [only] = removed;
    const name = !only ? 'copy' : `without:${removed.map(({ file, line }) => `${file}:${line}`).join(', ')}`;
    const released = slot.measurement && this.#runner.release(slot.measurement);
    const open = async () => {
      await released;
      slot.copy ??= this.#makeCopy();
      return {
        project: await editProject(await slot.copy, project, removeFromFiles(removed)),
        agents: { [agent]: removeFromAgent(agent, config.agents[agent] as AgentDefinition, removed) },
        editSystem: sent.length > 0 ? (text: string) => removeFromPrompt(text, sent, this.met) : undefined,
      };
    };
    slot.key = key;
    slot.isWhole = !only;
    slot.measurement = this.#runner.on(name, open, { required: true });
  }
}
