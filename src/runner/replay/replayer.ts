import { getAgentType } from '../../agents/registry.ts';
import type { JournalEntry } from '../../core/attempt.ts';
import type { Case } from '../../core/case.ts';
import { errorMessage } from '../../core/errors.ts';
import { memoize } from '../../core/memoize.ts';
import type { RecordedAttempt } from '../../core/recording.ts';
import { type Session, timestamp } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import type { AgentInstance } from '../agent-instance.ts';
import { type AttemptResult, makeAttempt } from '../attempt.ts';
import { openHelpers } from '../helpers.ts';
import { Stop } from '../stop.ts';
import type { Version } from '../version.ts';
import { lacksModelKey, toReplaySession } from './keys.ts';
import { NoiseMatcher } from './noise.ts';
import { type Miss, Player } from './player.ts';

/** A true attempt of the version that replayed it, and paid for already. */
export interface ReplayedAttempt {
  recorded: RecordedAttempt;
  entry: JournalEntry;
}

/** With neither `attempts` nor a `miss`, the replay could not be tried, and `obstacle` says why. */
export interface Replay {
  attempts?: ReplayedAttempt[];
  miss?: Miss;
  obstacle?: string;
  /** After a miss, says whether an attempt of another recording has what this one lacked. */
  fits?(other: RecordedAttempt): boolean;
}

export interface ReplayOptions {
  /** The variables that had a key in the recorded run. Without them, the agents that make live attempts are used. */
  keys?: string[];
  /** Marks what differs as noise. This is for attempts that this version has just made. */
  learns?: boolean;
  /** Says whether a date stands in the change's files. */
  isWritten?(date: string): boolean;
}

export interface ReplayerSetup {
  session: Session;
  suite: Suite;
  stop: Stop;
  limit<T>(work: () => Promise<T>): Promise<T>;
  getKey(agent: AgentInstance, testCase: Case): Promise<string>;
  redactWith(env: Session['env']): <T>(value: T) => T;
}

/** An agent that is refused a request may wait and try again for a long time. */
const patienceMs = 2000;

export const isTimed = ({ checks, turns = [] }: Case, { config }: Suite) =>
  config.rules.limits.latency !== undefined ||
  [checks, ...turns.map((turn) => turn.checks ?? [])].flat().some((check) => 'latency' in check);

/** Runs agents, their tools and the checks against recorded replies. It calls no model. */
export function openReplayer({ session, suite, stop, limit, getKey, redactWith }: ReplayerSetup) {
  const openGraders = memoize((keys: string) => {
    const own = toReplaySession({ ...session, signal: stop.signal }, JSON.parse(keys));
    return { env: own.env, helpers: openHelpers(own, suite, stop), redact: redactWith(own.env) };
  });

  const compareWith = (
    { at, root }: RecordedAttempt,
    agent: AgentInstance,
    { isWritten = () => false }: ReplayOptions,
  ) => new NoiseMatcher({ time: Date.parse(at), root }, { time: session.clock.now(), root: agent.root }, isWritten);

  async function play(
    agent: AgentInstance,
    testCase: Case,
    recorded: RecordedAttempt,
    number: number,
    options: ReplayOptions,
  ) {
    const { keys = [], learns = false } = options;
    const { env, helpers, redact } = openGraders(JSON.stringify(keys));
    const noise = compareWith(recorded, agent, options);
    const own = new Stop(stop.signal);
    let timer: NodeJS.Timeout | undefined;
    const onMiss = () => {
      timer ??= setTimeout(() => own.close(), patienceMs);
    };
    const isRegraded = recorded.fingerprint !== testCase.fingerprint;
    const player = new Player(recorded, { noise, redact, learns, isRegraded, onMiss });
    const shared = { suite, env, helpers, stop: own, gradesAll: () => recorded.grades_all === true };
    try {
      const result = redact(await makeAttempt(shared, agent, testCase, number, { tapes: player }));
      player.finish(result);
      return player.miss ?? result;
    } catch (error) {
      if (player.miss) return player.miss;
      throw error;
    } finally {
      clearTimeout(timer);
      own.close();
    }
  }

  async function replayOne(
    version: Version,
    testCase: Case,
    recorded: RecordedAttempt,
    number: number,
    options: ReplayOptions,
  ): Promise<Replay> {
    const agent = await version.getAgent(testCase.agent, options.keys);
    if (!agent || getAgentType(agent.definition).runsAtCommit?.(agent.definition) === false)
      return { obstacle: 'a part of the agent runs elsewhere' };
    const [key, models] = [await getKey(agent, testCase), await agent.describeModels()];
    // The address of a model may be a secret, and so be missing together with the key.
    const names = Object.keys(
      lacksModelKey(session.env, options.keys ?? []) ? models : { ...models, ...recorded.models },
    );
    const moved = names.filter((name) => models[name] !== recorded.models[name]);
    const hasSameModels = (other: RecordedAttempt) => names.every((name) => models[name] === other.models[name]);
    if (moved.length > 0)
      return {
        miss: { parts: [], differences: moved.map((place) => ({ place, removed: [], added: [] })) },
        fits: hasSameModels,
      };
    if (key !== recorded.key && (isTimed(testCase, suite) || recorded.duration_ms > agent.timeout * 1000))
      return { obstacle: 'its time is checked, and a replay measures none' };

    const { setup, ...finished } = recorded.finished ?? {};
    const isSame =
      !options.learns && key === recorded.key && setup !== undefined && setup === (await agent.start()).setup;
    if (!isSame && !recorded.exchanges.some(({ sender }) => sender === 'agent'))
      return { obstacle: 'its requests go past the gateway' };
    const result = isSame
      ? (finished as AttemptResult)
      : await agent.limit(() => limit(() => play(agent, testCase, recorded, number, options)));
    if ('differences' in result) {
      const fits = (other: RecordedAttempt) => {
        const noise = compareWith(other, agent, options);
        return [...other.exchanges.map(({ request }) => request), other.ending].some((parts) =>
          noise.match(parts, result.parts),
        );
      };
      return { miss: result, fits };
    }
    if (!(await version.confirm(testCase.agent))) return { obstacle: 'the agent did not run its own files' };
    const attempt = { ...result.attempt, duration_ms: recorded.duration_ms, reused: true as const };
    const about = { case: testCase.id, harness: version.name, key: `replayed-${key}`, at: timestamp(session.clock) };
    return {
      attempts: [{ recorded, entry: { ...about, scripted: session.scripted || undefined, ...result, attempt } }],
    };
  }

  return {
    /** Replays all of these attempts, each under its own number. A gap in the list is skipped. */
    async replay(
      version: Version,
      testCase: Case,
      recorded: (RecordedAttempt | undefined)[],
      options: ReplayOptions = {},
    ): Promise<Replay> {
      const [first, ...rest] = recorded.flatMap((attempt, index) => (attempt ? { attempt, number: index + 1 } : []));
      if (!first) return { obstacle: 'it has no recording' };
      const run = ({ attempt, number }: typeof first) =>
        replayOne(version, testCase, attempt, number, options).catch(
          (error): Replay => ({ obstacle: errorMessage(error) }),
        );
      // Most differences show in any attempt, so one goes ahead.
      const replays = [await run(first)];
      if (replays[0]?.attempts) replays.push(...(await Promise.all(rest.map(run))));
      return (
        replays.find(({ attempts }) => !attempts) ?? { attempts: replays.flatMap(({ attempts = [] }) => attempts) }
      );
    },
    close: async () => void (await Promise.all(openGraders.results().map(({ helpers }) => helpers.close()))),
  };
}

export type Replayer = ReturnType<typeof openReplayer>;
