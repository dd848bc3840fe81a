import { join } from 'node:path';
import type { Case } from '../../core/case.ts';
import { memoize } from '../../core/memoize.ts';
import type { Session } from '../../core/session.ts';
import { dependencyFile } from '../../project/dependencies.ts';
import type { Measurement } from '../../runner/measurement.ts';
import { type Candidate, type Library, openLibrary } from '../../runner/replay/library.ts';
import type { Replay } from '../../runner/replay/replayer.ts';
import type { Runner } from '../../runner/runner.ts';
import { readText } from '../../system/files/read.ts';
import { aboutProject } from './base-evidence.ts';
import type { OpenChange } from './change.ts';

/** A case's recording, and what came of replaying it. */
export interface Found extends Replay {
  candidate?: Candidate;
}

/** The recordings that a check may read, and the way to play them on any version of the change. */
export interface RecordedChange {
  library: Library;
  /** Plays the attempts that a recording has of one version, by default the head. */
  play(runner: Runner, on: Measurement, testCase: Case, candidate: Candidate, version?: string): Promise<Replay>;
  /** Finds the recording that the head replays. If there is none, it gives the first that was tried. */
  find(runner: Runner, testCase: Case): Promise<Found>;
}

const mostTries = 3;
/** Each takes a process. They matter only where a change puts the day's date in the place of a written one. */
const mostBaseFiles = 50;

/** Returns both sides of the changed files that could give the agent a date. */
async function readChangedTexts({ suite, base }: OpenChange): Promise<string[]> {
  const files = (base?.revision.changed ?? []).filter(
    (path) => !aboutProject.test(path) && !dependencyFile.test(path) && !path.endsWith('baseline.json'),
  );
  const texts: string[] = [];
  for (const [index, path] of files.entries()) {
    const sides = [readText(join(suite.root, path)), index < mostBaseFiles ? base?.revision.read(path) : undefined];
    for (const side of await Promise.allSettled(sides)) if (side.status === 'fulfilled') texts.push(side.value ?? '');
  }
  return texts;
}

export async function openRecordedChange(session: Session, change: OpenChange): Promise<RecordedChange> {
  const library = await openLibrary(session);
  const openDates = memoize(async () => {
    const texts = await readChangedTexts(change);
    return memoize((date: string) => texts.some((text) => text.includes(date)));
  });

  const play: RecordedChange['play'] = async (runner, on, testCase, { versions, keys }, version = 'head') =>
    runner.replays.play(on, testCase, versions[version] ?? [], { keys, isWritten: await openDates() });

  // Trying every recording until one fits would pick the attempts that happen to avoid the change. So another is tried
  // only if it has the very request that the last one lacked.
  async function find(runner: Runner, testCase: Case): Promise<Found> {
    const tried = new Map<Candidate, Found>();
    let candidate = await library.find(testCase.id);
    while (candidate && tried.size < mostTries) {
      const { unsteady } = candidate;
      const replay: Replay = unsteady
        ? { obstacle: `${unsteady.place} changes from run to run` }
        : await play(runner, runner.head, testCase, candidate);
      if (replay.attempts) return { ...replay, candidate };
      tried.set(candidate, { ...replay, candidate });
      const { fits } = replay;
      candidate =
        fits && (await library.find(testCase.id, (other) => !tried.has(other) && !!other.versions.head?.some(fits)));
    }
    const [first = { obstacle: 'there is no recording of the last week' }] = tried.values();
    return first;
  }
  return { library, play, find };
}
