import { join } from 'node:path';
import { getAgentType } from '../../agents/registry.ts';
import type { JournalEntry } from '../../core/attempt.ts';
import type { Case } from '../../core/case.ts';
import { errorMessage } from '../../core/errors.ts';
import type { RecordedAttempt, RecordedCase } from '../../core/recording.ts';
import { recordingExtension, removeOldRecordings, writeRecording } from '../../store/recordings.ts';
import { prepareStateFile } from '../../store/state.ts';
import type { AgentInstance } from '../agent-instance.ts';
import type { Measurement } from '../measurement.ts';
import { listSecretNames } from '../redact.ts';
import type { Version } from '../version.ts';
import { getRecordingsFolder } from './library.ts';
import { confirmAttempts } from './own-commit.ts';
import { type LiveTapes, Recorder } from './recorder.ts';
import type { Replay, ReplayedAttempt, ReplayerSetup, ReplayOptions } from './replayer.ts';
import { openReplayer } from './replayer.ts';
import { Supply } from './supply.ts';

/** What a flow can do with the recordings of its run. */
export interface Replays {
  /** Runs a version against recorded replies. Nothing counts until it is offered. */
  play(on: Measurement, testCase: Case, recorded: RecordedAttempt[], options?: ReplayOptions): Promise<Replay>;
  /** The version's attempts of this case are these, for as long as they last. */
  offer(on: Measurement, id: string, attempts: ReplayedAttempt[]): void;
  /** Says whether a version sends what the head sent in this run, and ends in the same way. It then needs no live attempt. */
  isSameAsHead(on: Measurement, testCase: Case): Promise<boolean>;
  /** The same for the base. */
  isSameAsBase(on: Measurement, testCase: Case): Promise<boolean>;
  /** Ends a version's agents, and finds the noise in its new attempts. Its files must still be there. */
  finish(on: Measurement): Promise<void>;
  /** Notes how a check's gate started on a case. With `isSpoiled`, its attempts are not stored. */
  mark(id: string, facts: Pick<RecordedCase, 'gate'> & { isSpoiled?: true }): void;
}

/** A live attempt as the runner has it. */
export interface MadeAttempt {
  agent: AgentInstance;
  testCase: Case;
  tapes: LiveTapes;
  entry: JournalEntry;
  gradesAll: boolean;
  inTrial: boolean;
}

/** Joins the recorder, the replayer and the supply of one run. */
export function openRunReplay(setup: ReplayerSetup, getVersion: (measurement: Measurement) => Version) {
  const { session, suite, stop } = setup;
  const [recorder, replayer, supply] = [new Recorder(setup.redactWith(session.env)), openReplayer(setup), new Supply()];

  async function finish(version: Version): Promise<void> {
    await version.close();
    // With no code of the user's, nothing can change from run to run.
    for (const { testCase, unconfirmed } of recorder.cases.values()) {
      const agent = suite.config.agents[testCase.agent];
      if (agent && getAgentType(agent).runsCode?.(agent) === false) unconfirmed.clear();
    }
    if (!stop.signal.aborted) await confirmAttempts(version, recorder, replayer).finally(version.close);
  }

  const isSameAs = (version: string) => async (on: Measurement, testCase: Case) =>
    !!(await replayer.replay(getVersion(on), testCase, recorder.list(version, testCase.id))).attempts;

  const replays: Replays = {
    play: (on, testCase, recorded, options) => replayer.replay(getVersion(on), testCase, recorded, options),
    offer: (on, id, attempts) => supply.offer(getVersion(on).name, id, attempts),
    isSameAsHead: isSameAs('head'),
    isSameAsBase: isSameAs('base'),
    finish: (on) => finish(getVersion(on)),
    mark: (id, facts) => void Object.assign(recorder.cases.get(id) ?? {}, facts),
  };

  return {
    replays,
    async take(version: Version, testCase: Case, number: number): Promise<{ entry?: JournalEntry; inTrial: boolean }> {
      const { replayed, inTrial } = await supply.take(version.name, testCase.id, number);
      if (replayed) recorder.addReplayed(version.name, testCase, number, replayed.recorded);
      return { entry: replayed?.entry, inTrial };
    },
    async keep(version: Version, { agent, testCase, tapes, entry, gradesAll, inTrial }: MadeAttempt): Promise<void> {
      const { at, key, prompt, attempt, transcript, grade } = entry;
      const { setup } = await agent.start();
      recorder.addLive(version.name, testCase, tapes, entry, {
        at,
        root: agent.root,
        key,
        fingerprint: testCase.fingerprint,
        models: await agent.describeModels(),
        grades_all: gradesAll || undefined,
        in_trial: inTrial || undefined,
        finished: setup === undefined ? undefined : { setup, prompt, attempt, transcript, grade },
      });
    },
    /** A recording that cannot be stored costs only money, so this never rejects. */
    async save(runId: string): Promise<void> {
      await replayer.close();
      const cases = recorder.listCases();
      if (recorder.isFull)
        session.log.note('The run is too large to record all of it, so later checks run some cases live.');
      if (cases.length === 0) return;
      const { root, evals, scripted, env, recordings } = session;
      const [folder, name] = [getRecordingsFolder(session), runId + recordingExtension];
      try {
        if (!recordings) prepareStateFile(root, 'recordings', name);
        await removeOldRecordings(folder);
        const keys = listSecretNames(env, suite.config);
        await writeRecording(join(folder, name), { format: 1, suite: evals, scripted, keys, cases });
      } catch (error) {
        session.log.note(`The recording was not kept, so later checks run these cases live: ${errorMessage(error)}`);
      }
    },
  };
}
