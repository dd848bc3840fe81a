import { delimiter, join } from 'node:path';
import { getAgentType } from '../../agents/registry.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import type { Case } from '../../core/case.ts';
import type { Environment } from '../../core/environment.ts';
import { errorMessage } from '../../core/errors.ts';
import { memoize } from '../../core/memoize.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import type { Checkout } from '../../project/checkout.ts';
import { findTop, indexProjectFiles } from '../../project/files.ts';
import { openHarness } from '../../project/harness.ts';
import { canInstall } from '../../project/installs.ts';
import type { FileReads } from '../../project/reads.ts';
import { watchReads } from '../../project/reads.ts';
import type { Borrowed } from '../../project/revision.ts';
import type { Measurement } from '../../runner/measurement.ts';
import type { Runner } from '../../runner/runner.ts';
import { redirectPaths, withoutCredentials, withoutSharedPython } from '../../system/environment.ts';
import { describeExit, runProcess } from '../../system/process.ts';
import { shorten } from '../../text/wording.ts';
import type { BaseRun, Doubt } from './base-evidence.ts';
import { findDoubt, findHeadOutput, runsCode } from './base-evidence.ts';
import type { OpenBase } from './change.ts';

/** The base commit, as something that cases can run on. Nothing is copied or built until an attempt needs it. */
export interface BaseSide {
  measurement: Measurement;
  /** The agents that the base's config defines. */
  agents: Record<string, AgentDefinition>;
  /** The changed files, installed packages aside. */
  listChanged(): Promise<string[]>;
  /** The base commit with some of the changed files kept, as a version to measure. It ends the use of the last such one. */
  openCopyWith(name: string, kept: string[], agents: Record<string, AgentDefinition>): Measurement;
  /** Why the base was of no use for this case, if it was tried. */
  explainFailure(testCase: Case): string | undefined;
  /** Why a fall that this agent shares with the base may not be drift. */
  findDoubt(agent: string): Promise<Doubt | undefined>;
  close(): Promise<void>;
}

export function openBaseSide(session: Session, suite: Suite, runner: Runner, base: OpenBase): BaseSide {
  const { revision, place, config, agents } = base;
  const inRun = { ...session, signal: runner.signal };
  // A change may rename its build script, so the base is built with its own command if it has one.
  const baseSetup = config?.baseSetup ?? suite.config.baseSetup;
  const opened: Checkout[] = [];
  const others: Measurement[] = [];
  /** By agent: why it would not be the agent that the base commit had. */
  const unfaithful = new Map<string, string>();

  let reads: FileReads | undefined;

  async function openCopy(kept: string[], reinstall: string[], isReusable = false): Promise<Checkout> {
    const copy = await revision.checkout({ kept, isReusable, run: { reinstall, hasSetup: baseSetup !== undefined } });
    opened.push(copy);
    return copy;
  }

  /** The copy of the last version with kept files, if it needed no set-up. */
  let spare: { copy: Checkout; user: Measurement } | undefined;

  async function takeSpareCopy(user: Measurement, kept: string[]): Promise<Checkout> {
    if (spare) {
      await runner.replays.finish(spare.user);
      await runner.release(spare.user);
    }
    const copy = spare && (await spare.copy.keep?.(kept)) ? spare.copy : await openCopy(kept, [], true);
    spare = { copy, user };
    return copy;
  }

  /** Lists the changed dependency files that are passbar's to install for these agents. */
  function listToInstall({ installed }: Borrowed, names: string[]): string[] {
    const definitions = names.flatMap((name) => [agents[name] ?? [], suite.config.agents[name] ?? []].flat());
    return baseSetup ? [] : installed.filter(openHarness(suite.project, ...definitions.filter(runsCode)).includes);
  }

  const listFaithful = () => Object.keys(agents).filter((name) => name in suite.config.agents && !unfaithful.has(name));

  async function describeRun(name: string): Promise<BaseRun> {
    const [before, now] = [agents[name], suite.config.agents[name]] as [AgentDefinition, AgentDefinition];
    return { suite, before, now, made: await revision.inspect(), reads };
  }

  const measurement = runner.on('base', async () => {
    const made = await revision.inspect();
    for (const name of Object.keys(suite.config.agents)) {
      const reason = explainUnfaithful(
        Object.hasOwn(agents, name) ? agents[name] : undefined,
        listToInstall(made, [name]),
      );
      if (reason) unfaithful.set(name, reason);
    }
    const faithful = Object.fromEntries(Object.entries(agents).filter(([name]) => listFaithful().includes(name)));
    if (listFaithful().length === 0) return { agents: {}, project: suite.project };
    const copy = await openCopy([], listToInstall(made, listFaithful()));
    const watched = await watchReads(copy, made.sources);
    const env = await setUp(inRun, suite, copy, baseSetup, place.root);
    await watched.pause();

    async function confirm(name: string): Promise<boolean> {
      reads = watched;
      // A copy that `base_setup` builds gets no build output from the checkout.
      const file = !baseSetup && (await findHeadOutput(await describeRun(name), watched));
      if (file)
        unfaithful.set(
          name,
          `${file} is not in git, and the base commit did not make its own. Set \`base_setup\` to build it.`,
        );
      return !file;
    }
    const project = await indexProjectFiles(join(copy.root, place.root), place.dir);
    return { agents: faithful, project, env, watcher: { start: watched.resume, confirm } };
  });

  return {
    measurement,
    agents,
    listChanged: async () => (await revision.inspect()).sources,
    openCopyWith(name, kept, definitions) {
      const other: Measurement = runner.on(name, async () => {
        // A manifest and its lockfile can only be installed together, so they are reverted together.
        const installed = listToInstall(await revision.inspect(), listFaithful());
        const reinstall = installed.every((file) => kept.includes(file)) ? [] : installed;
        const setup = suite.config.baseSetup ?? baseSetup;
        const own = kept.filter((file) => !reinstall.includes(file));
        const copy = await (setup || reinstall.length > 0 ? openCopy(own, reinstall) : takeSpareCopy(other, own));
        const env = await setUp(inRun, suite, copy, setup);
        const project = await indexProjectFiles(copy.root, suite.dir);
        const reverted = revision.changed.filter((file) => !own.includes(file));
        const differ = new Set(reverted.flatMap((file) => [file, ...project.aliases(file).flat()]));
        const copyOf = setup ? undefined : { project: suite.project, differ };
        return { project: { ...project, copyOf }, agents: definitions, env };
      });
      others.push(other);
      return other;
    },
    findDoubt: memoize(async (name: string) => findDoubt(await describeRun(name), session.env)),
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
    async close() {
      for (const version of [measurement, ...others]) await runner.replays.finish(version);
      await Promise.all(opened.map((copy) => copy.remove()));
    },
  };
}

function explainUnfaithful(before: AgentDefinition | undefined, toInstall: string[]): string | undefined {
  if (!before) return 'The base commit does not define this agent.';
  if (getAgentType(before).runsAtCommit?.(before) === false) {
    return 'The agent is a service that passbar did not start, so there is no base commit of it to run.';
  }
  const file = toInstall.find((each) => !canInstall(each));
  return (
    file &&
    `${file} changed, so what is installed here is not what the base commit had. Set \`base_setup\` to install that.`
  );
}

/** Installs and builds in a copy. Returns the environment for its agents. */
async function setUp(
  { env, signal, log }: Session,
  { project }: Suite,
  copy: Checkout,
  setup?: string[],
  root = '',
): Promise<Environment> {
  const inCopy = withoutSharedPython(withoutCredentials(redirectPaths(env, findTop(project), copy.top)));
  async function run(command: string[], cwd: string, name: string): Promise<void> {
    log.note(`Preparing the base commit with \`${command.join(' ')}\`.`);
    const limit = AbortSignal.any([signal, AbortSignal.timeout(longestSetupMs)]);
    const result = await runProcess({ command, cwd, env: { ...inCopy, PWD: cwd }, signal: limit });
    // pnpm and Yarn print their errors to stdout.
    if (result.code !== 0) throw new Error(describeExit(name, { ...result, stderr: result.stderr || result.stdout }));
  }

  if (setup) await run(setup, join(copy.root, root), '`base_setup`');
  for (const { folder, commands } of copy.installs) {
    for (const command of commands) {
      await run(command, join(copy.top, folder), `\`${command.join(' ').replace(`${copy.top}/`, '')}\``).catch(
        (error) => {
          signal.throwIfAborted();
          throw new Error(
            `its packages differ, and could not be installed (${errorMessage(error)}). Set \`base_setup\` to install them.`,
          );
        },
      );
    }
  }
  const programs = copy.installs.flatMap(({ venv }) => (venv ? join(copy.top, venv, 'bin') : []));
  return { ...env, PATH: [...programs, env.PATH].join(delimiter) };
}

const longestSetupMs = 30 * 60 * 1000;
