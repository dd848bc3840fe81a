import { isCounted } from '../../core/attempt.ts';
import type { Case } from '../../core/case.ts';
import type { Exchange, RecordedAttempt, RecordedCase, RecordedReply, Sender, Tape } from '../../core/recording.ts';
import { wires } from '../../models/wire/formats.ts';
import { mostRecordingBytes } from '../../store/recordings.ts';
import { tryReading } from '../../system/imports/file-tree.ts';
import type { AttemptResult, AttemptTapes } from '../attempt.ts';
import { markNoise } from './noise.ts';
import { splitEnding, splitRequest } from './parts.ts';

/** Returns a reply as one JSON text, in which no stream cuts a word into pieces. */
export function joinReply({ type, body }: RecordedReply): string {
  if (!type?.includes('event-stream')) return body;
  return JSON.stringify(wires.map((wire) => tryReading(() => wire.joinStream(body))));
}

/** Collects the requests of one live attempt. */
export class LiveTapes implements AttemptTapes {
  exchanges: (Omit<Exchange, 'reply'> & Partial<Exchange>)[] = [];
  commits: string[] = [];

  rewind(): void {
    this.exchanges = [];
  }

  of(sender: Sender): Tape {
    return {
      record: (request) => {
        const exchange: LiveTapes['exchanges'][number] = { sender, request: splitRequest(request) };
        this.exchanges.push(exchange);
        return (reply) => Object.assign(exchange, { reply });
      },
      restart: () => {
        this.exchanges = this.exchanges.filter((each) => each.sender !== sender);
      },
    };
  }
}

type AttemptFacts = Omit<RecordedAttempt, 'exchanges' | 'ending' | 'duration_ms'>;

interface OpenCase extends Pick<RecordedCase, 'gate' | 'unsteady'> {
  testCase: Case;
  /** By version, and then by number. A gap is an attempt that was cut off, or that another machine made. */
  versions: Map<string, (RecordedAttempt | undefined)[]>;
  /** The attempts that were made here, and that no replay on their own commit has confirmed yet. */
  unconfirmed: Set<RecordedAttempt>;
  isLive: boolean;
  /** One attempt could not be recorded. The others alone would flatter the case. */
  isSpoiled: boolean;
}

/** Keeps the attempts of one run, with each text once. */
export class Recorder {
  readonly cases = new Map<string, OpenCase>();
  isFull = false;
  readonly #parts = new Map<string, string>();
  readonly #redact: <T>(value: T) => T;
  #bytes = 0;

  constructor(redact: <T>(value: T) => T) {
    this.#redact = redact;
  }

  #open(testCase: Case): OpenCase {
    const known = this.cases.get(testCase.id);
    const open = known ?? { testCase, versions: new Map(), unconfirmed: new Set(), isLive: false, isSpoiled: false };
    this.cases.set(testCase.id, open);
    return open;
  }

  /** Adds an attempt of an earlier run that this run has used. */
  addReplayed(version: string, testCase: Case, number: number, attempt: RecordedAttempt): void {
    const { versions } = this.#open(testCase);
    const attempts = versions.get(version) ?? [];
    versions.set(version, attempts);
    attempts[number - 1] = attempt;
  }

  /** `result` is already redacted. */
  addLive(version: string, testCase: Case, tapes: LiveTapes, result: AttemptResult, facts: AttemptFacts): void {
    const open = this.#open(testCase);
    const exchanges = tapes.exchanges.filter((each): each is Exchange => each.reply !== undefined);
    if (this.isFull || !this.#canReplay(result, exchanges, facts)) {
      open.isSpoiled = true;
      return;
    }
    // In JSON, a line's first word follows the letter of an escape.
    const commits =
      tapes.commits.length > 0 &&
      new RegExp(`(?:\\b|(?<=\\\\[nt]))(${tapes.commits.map((id) => `${id}|${id.slice(0, 7)}`).join('|')})\\b`, 'g');
    const keep = (part: string) =>
      this.#keep(commits ? part.replace(commits, (id) => markNoise(id, 'a'.repeat(id.length))) : part);
    const attempt: RecordedAttempt = {
      ...facts,
      exchanges: exchanges.map(({ sender, request, reply }) => ({ sender, request: request.map(keep), reply })),
      ending: splitEnding(result).map(keep),
      duration_ms: result.attempt.duration_ms,
    };
    this.#bytes += JSON.stringify([facts, exchanges.map(({ reply }) => reply)]).length;
    this.isFull = this.#bytes > mostRecordingBytes / 2;
    this.addReplayed(version, testCase, result.attempt.number, attempt);
    open.unconfirmed.add(attempt);
    open.isLive = true;
  }

  #canReplay({ attempt }: AttemptResult, exchanges: Exchange[], { finished }: AttemptFacts): boolean {
    const has = (sender: Sender) => exchanges.some((exchange) => exchange.sender === sender);
    // A helper that the gateway does not see would be paid for again.
    const isSeen = has('agent') && (has('judge') || !attempt.judge?.tokens) && (has('user') || !attempt.user?.tokens);
    // A key in a reply cannot be redacted where a stream has cut it into pieces.
    const replies = exchanges.flatMap(({ reply }) => [reply.body, joinReply(reply)]);
    // A replay measures no time, so it cannot run out of it in the same way.
    const wasInterrupted =
      attempt.error !== undefined && (attempt.outcome === 'fail' || /timed out after/.test(attempt.reason));
    return isCounted(attempt) && !wasInterrupted && (isSeen || !!finished) && this.#redact(replies) === replies;
  }

  #keep(part: string): string {
    const known = this.#parts.get(part);
    if (known !== undefined) return known;
    const redacted = this.#redact(part);
    this.#parts.set(part, redacted);
    this.#bytes += part.length;
    return redacted;
  }

  /** Returns a case's attempts on one version, up to the first gap. */
  list(version: string, id: string): RecordedAttempt[] {
    const open = this.cases.get(id);
    const attempts = (!open?.isSpoiled && open?.versions.get(version)) || [];
    const gap = attempts.findIndex((attempt) => !attempt);
    return (gap < 0 ? attempts : attempts.slice(0, gap)) as RecordedAttempt[];
  }

  /** Lists the cases that had a live attempt. The recording of any other is already stored. */
  listCases(): RecordedCase[] {
    return [...this.cases].flatMap(([id, { versions, isLive, gate, unsteady }]) => {
      if (!isLive || this.list('head', id).length === 0) return [];
      const lists = [...versions.keys()].map((version) => [version, this.list(version, id)]);
      return { id, versions: Object.fromEntries(lists), gate, unsteady };
    });
  }
}
