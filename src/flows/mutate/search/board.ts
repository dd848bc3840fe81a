import type { CaseSteps, Clock } from './steps.ts';
import { searchThresholds } from './thresholds.ts';
import type { Pairs } from './trial.ts';

/** `broken` means that the agent does not run without the rule. */
export type Settlement = Pairs & { id: string; result: 'caught' | 'broken' };

/** One case's trial of one rule, with the times on that case's clock. */
interface TrialNote {
  rule: number;
  from: number;
  until: number;
  settlement?: Settlement;
}

const countBefore = (times: number[], end: number) => times.filter((time) => time < end).length;

/** What the cases tell each other, so that no case pays for a rule that another has settled. */
export class Board {
  /** A trial of each of these ran out of pairs. */
  readonly unresolved = new Set<number>();
  readonly #trials: TrialNote[] = [];
  /** When each case first failed. */
  readonly #failures: number[] = [];
  /** When a case failed without a rule that another one had found. */
  readonly #sharedRuleTimes: number[] = [];
  readonly #width: number;

  constructor(width: number) {
    this.#width = width;
  }

  /** Many cases may fail for one rule. So only some look for it at once, and the later ones find it settled. */
  *queueUp(clock: Clock): CaseSteps {
    const place = countBefore(this.#failures, yield* this.#awaitFindings(clock));
    this.#failures.push(clock.now);
    if (place >= this.#width) clock.now = Math.max(clock.now, (searchThresholds.stepsPerRule * place) / this.#width);
  }

  noteSharedRule({ now }: Clock): void {
    this.#sharedRuleTimes.push(now);
  }

  /**
   * Chooses the time up to which a case reads the others' findings, and waits until every case has reached it. The newest
   * findings need a longer wait. That is free at the start, while all slots are busy, and it saves attempts if cases share rules.
   */
  *#awaitFindings({ now }: Clock): CaseSteps<number> {
    const { busySteps, findingsDelay, sharedRules } = searchThresholds;
    const old = Math.max(Math.min(now, busySteps), now - findingsDelay);
    yield old;
    if (countBefore(this.#sharedRuleTimes, old) < sharedRules) return old;
    yield now;
    return now;
  }

  *read(clock: Clock): CaseSteps<{ settled: Map<number, Settlement>; onTrial: number[] }> {
    const time = yield* this.#awaitFindings(clock);
    const onTrial = this.#trials.filter(({ from, until }) => from < time && time <= until).map(({ rule }) => rule);
    return { settled: this.listSettled(time), onTrial };
  }

  /** Of two trials that settled a rule, the first counts. */
  listSettled(time = Infinity): Map<number, Settlement> {
    const ended = this.#trials.flatMap(({ settlement, ...note }) =>
      settlement && note.until < time ? { settlement, ...note } : [],
    );
    ended.sort((a, b) => b.until - a.until || (a.settlement.id < b.settlement.id ? 1 : -1));
    return new Map(ended.map(({ rule, settlement }) => [rule, settlement]));
  }

  /** Notes the start and the end of a trial, also of one that is cut short. */
  *holdTrial(rule: number, clock: Clock, trial: CaseSteps<Settlement | undefined>): CaseSteps {
    const note: TrialNote = { rule, from: clock.now, until: Infinity };
    this.#trials.push(note);
    try {
      note.settlement = yield* trial;
    } finally {
      note.until = clock.now;
    }
  }
}
