import type { JournalEntry } from './attempt.ts';
import type { WholeNumber } from './bounded.ts';

// An attempt is a program and the replies that it got. A recording keeps those, so that another program can get them too.

/** A request to a model. */
export interface SentRequest {
  path: string;
  headers?: Record<string, unknown>;
  /** Its JSON, or the digest of other bytes. */
  body: unknown;
}

export interface RecordedReply {
  status: number;
  /** The content type. */
  type?: string;
  body: string;
}

/** Takes the requests of a live attempt. */
interface Recording {
  /** The function that it returns takes the reply. A request that gets none is left out. */
  record(request: SentRequest): (reply: RecordedReply) => void;
  /** Forgets the requests so far. */
  restart(): void;
}

/** Answers the requests of a replayed attempt. */
interface Playback {
  /** Returns undefined for a request that was not recorded. */
  play(request: SentRequest): RecordedReply | undefined;
}

export type Tape = Recording | Playback;

/** Who sent a request. */
export type Sender = 'agent' | 'judge' | 'user';

export interface Exchange {
  sender: Sender;
  /** Each part is a name and its JSON, such as one message or one tool. */
  request: string[];
  reply: RecordedReply;
}

export interface RecordedAttempt {
  at: string;
  /** The folder that the agent ran in. */
  root: string;
  /** As in the journal. */
  key: string;
  /** The case's. */
  fingerprint: string;
  /** The digests of what decides which model answers: addresses, or scripts. */
  models: Record<string, string>;
  exchanges: Exchange[];
  /** The answer and the results, in parts like a request. */
  ending: string[];
  duration_ms: number;
  /** It was graded further after a check had failed. */
  grades_all?: true;
  /** It was made beside the base, and counts only together with the base's attempts. */
  in_trial?: true;
  /** A coding CLI's result, and the digest of its version and environment. While that and `key` hold, it need not run. */
  finished?: Pick<JournalEntry, 'prompt' | 'attempt' | 'transcript' | 'grade'> & { setup: string };
}

/** One thing that the model, or a check, was given differently. */
export interface Difference {
  /** In words, such as `the system prompt`. */
  place: string;
  /** The first lines that differ. Long ones are cut to where they part. */
  removed: string[];
  added: string[];
}

/** All the attempts of one case in one run. */
export interface RecordedCase {
  id: string;
  /** By version, such as `head` or `base`. They are in the order of their numbers, with none left out. */
  versions: Record<string, RecordedAttempt[]>;
  /** Set if the gate of a check asked for these attempts. It says how that gate started. */
  gate?: { first_round?: WholeNumber; was_suspect: boolean };
  /** What differed when it was replayed on its own commit. Such a case cannot be replayed. */
  unsteady?: Difference;
}

/** The file of one run. */
export interface RunRecording {
  format: 1;
  suite: string;
  scripted: boolean;
  /** The names of the variables that had a key in them. */
  keys: string[];
  cases: RecordedCase[];
}

/** What the gate was told of a case whose recording the change replays. */
export interface ReplayedCase {
  /** So many recorded attempts were read at once. */
  first_round?: WholeNumber;
  /** The base replays it too, so its failures are not the change's. */
  as_base?: true;
  /** The gate was shown all the attempts of an earlier check, in which the case did not start as a suspect. */
  repeated?: true;
}

/** What replay found in a check. */
export interface ReplaySummary {
  /** How many cases sent the model exactly what a recording has, gave the same results, and needed no live attempt. */
  unchanged: WholeNumber;
  /** Those that the most cases share come first. */
  differences: (Difference & { cases: string[] })[];
  /** Each sentence says why some cases could not be replayed. */
  notes: string[];
}
