import type { Difference, Exchange, RecordedAttempt, RecordedReply, Sender, Tape } from '../../core/recording.ts';
import type { AttemptResult, AttemptTapes } from '../attempt.ts';
import { describeDifferences } from './difference.ts';
import { type NoiseMatcher, renameInReply } from './noise.ts';
import { getPartName, splitEnding, splitRequest } from './parts.ts';

/** Where a replay left its recording. */
export interface Miss {
  differences: Difference[];
  /** The request or the ending that the recording does not have. */
  parts: string[];
}

interface PlayerSetup {
  noise: NoiseMatcher;
  redact(parts: string[]): string[];
  /** The attempt is replayed on its own commit, so the tokens that differ are marked in the recording as noise. */
  learns: boolean;
  /** The case was edited since, so its checks give other results for the same answer. */
  isRegraded: boolean;
  onMiss(): void;
}

/** Gives one attempt the recorded replies, each once, for as long as it sends the recorded requests in any order. */
export class Player implements AttemptTapes {
  miss: Miss | undefined;
  readonly #recorded: RecordedAttempt;
  #unplayed: Set<Exchange>;
  readonly #setup: PlayerSetup;

  constructor(recorded: RecordedAttempt, setup: PlayerSetup) {
    this.#recorded = recorded;
    this.#unplayed = new Set(recorded.exchanges);
    this.#setup = setup;
  }

  rewind(): void {
    this.#unplayed = new Set(this.#recorded.exchanges);
  }

  of(sender: Sender): Tape {
    return { play: (request) => (this.miss ? undefined : this.#play(sender, splitRequest(request))) };
  }

  #play(sender: Sender, request: string[]): RecordedReply | undefined {
    const { noise, redact, learns } = this.#setup;
    const parts = redact(request);
    const own = [...this.#unplayed].filter((exchange) => exchange.sender === sender);
    const exchange =
      own.find(({ request }) => request.length === parts.length && request.every((part, at) => part === parts[at])) ??
      own.find(({ request }) => noise.match(request, parts)) ??
      own.find(({ request }) => learns && this.#learn(request, parts));
    if (!exchange) {
      const closest = findClosest(own, parts);
      const extra = { place: `a further request of the ${sender}`, removed: [], added: [] };
      this.#fail(parts, closest ? describeDifferences(closest.request, parts, noise, sender) : [extra]);
      return undefined;
    }
    this.#unplayed.delete(exchange);
    for (const [old, name] of noise.match(exchange.request, parts) ?? []) noise.renamed.set(old, name);
    let { body } = exchange.reply;
    for (const [old, name] of noise.renamed) body = renameInReply(body, old, name);
    return { ...exchange.reply, body };
  }

  #learn(recorded: string[], sent: string[]): boolean {
    if (recorded.length !== sent.length) return false;
    const learned = recorded.map((part, index) => this.#setup.noise.learn(part, sent[index] as string));
    return !learned.includes(undefined) && !!Object.assign(recorded, learned);
  }

  #fail(parts: string[], differences: Difference[]): void {
    this.miss ??= { parts, differences };
    this.#setup.onMiss();
  }

  /** Compares how the attempt ended. `result` is already redacted. */
  finish(result: AttemptResult): void {
    if (this.miss) return;
    const { noise, learns, isRegraded } = this.#setup;
    const compared = (ending: string[]) =>
      isRegraded ? ending.filter((part) => getPartName(part) !== 'results') : ending;
    const [recorded, parts] = [compared(this.#recorded.ending), compared(splitEnding(result))];
    if (!noise.match(recorded, parts) && !(learns && this.#learn(recorded, parts))) {
      // An error explains whatever else is missing.
      const errors = (ending: string[]) => ending.filter((part) => getPartName(part) === 'error');
      const isNewError = errors(parts).length > errors(recorded).length;
      this.#fail(parts, describeDifferences(isNewError ? [] : recorded, isNewError ? errors(parts) : parts, noise));
    } else if (this.#unplayed.size > 0) {
      this.#fail(parts, [{ place: 'a request that is no longer sent', removed: [], added: [] }]);
    }
  }
}

/** The request that the agent most likely meant, to show the difference from. */
function findClosest(exchanges: Exchange[], parts: string[]): Exchange | undefined {
  const sent = new Set(parts);
  const distance = ({ request }: Exchange) =>
    request.length + parts.length - 2 * request.filter((part) => sent.has(part)).length;
  return exchanges.toSorted((a, b) => distance(a) - distance(b))[0];
}
