import { basename, join } from 'node:path';
import { errorMessage } from '../../core/errors.ts';
import { memoize } from '../../core/memoize.ts';
import type { RecordedCase } from '../../core/recording.ts';
import type { Session } from '../../core/session.ts';
import { listRecordings, readRecording, recordingLifeMs } from '../../store/recordings.ts';
import { statePath } from '../../store/state.ts';
import { git } from '../../system/git/git.ts';

export interface Candidate extends RecordedCase {
  /** The variables that had a key in its run. */
  keys: string[];
}

/** The recordings that a run may read. A file is opened when a case first needs it. */
export interface Library {
  isEmpty: boolean;
  /** Finds the first recording of a case that `fits`. */
  find(id: string, fits?: (candidate: Candidate) => boolean): Promise<Candidate | undefined>;
  /** Each sentence names what could not be read. */
  notes: string[];
}

const mostFiles = 100;

export const getRecordingsFolder = ({ root, recordings }: Session): string =>
  recordings?.folder ?? join(root, statePath('recordings', ''));

export async function openLibrary(session: Session): Promise<Library> {
  const { root, evals, scripted, clock } = session;
  const notes = [...(session.recordings?.notes ?? [])];
  let files = (await listRecordings(getRecordingsFolder(session))).slice(0, mostFiles);
  const tracked =
    files.length > 0 &&
    !session.recordings &&
    (await git(root, ['ls-files', '--', ':(icase).passbar']).catch(() => ''));
  if (tracked) {
    notes.push('No recording was read, because `.passbar` is in git, so a change could have written one.');
    files = [];
  }

  const read = memoize(async (file: string): Promise<Map<string, Candidate>> => {
    try {
      const { cases, keys, ...run } = await readRecording(file);
      const isFresh = ({ versions }: RecordedCase) =>
        Object.values(versions)
          .flat()
          .every(({ at }) => clock.now() - Date.parse(at) < recordingLifeMs);
      const own = run.suite === evals && run.scripted === scripted ? cases.filter(isFresh) : [];
      return new Map(own.map((each) => [each.id, { ...each, keys }]));
    } catch (error) {
      notes.push(`The recording ${basename(file)} could not be read: ${errorMessage(error)}.`);
      return new Map();
    }
  });

  return {
    isEmpty: files.length === 0,
    async find(id, fits = () => true) {
      for (const file of files) {
        const candidate = (await read(file)).get(id);
        if (candidate && fits(candidate)) return candidate;
      }
      return undefined;
    },
    notes,
  };
}
