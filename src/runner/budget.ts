import type { Meter } from '../core/agent.ts';
import { type Attempt, getAttemptCost } from '../core/attempt.ts';
import type { Reason } from '../core/reason.ts';
import { addCosts, noSpend, type RunCost, type Spend, sumCost } from '../core/spend.ts';
import type { Budget } from '../core/suite.ts';
import { dollars } from '../text/figures.ts';
import { Aborted, type Stop, timerDelay } from './stop.ts';

/** Attempts under way are already paid for in part, so they may finish on this share of the budget. */
const mostShare = 1.2;

/** One attempt's place in the budget. */
interface Ticket {
  meter: Meter | undefined;
  /** Takes the attempt, or nothing if it was cut off. */
  close(attempt: Attempt | undefined): void;
}

/** Counts what a run spends, and stops it at its budget. Work starts only while the dearest of its kind so far would fit. */
export class BudgetTracker {
  /** Set once an attempt has used tokens at an unknown price, if there is a budget in dollars. */
  unpriced: Reason | undefined;
  cost: RunCost = { agent: noSpend, judge: noSpend };
  #knownUsd = 0;
  /** `attempt` is the part of an attempt that no meter sees, such as its judge. Undefined until the first one ends. */
  readonly #dearest: Record<'call' | 'attempt', number | undefined>;
  readonly #running = { call: 0, attempt: 0 };
  readonly #waiting: (() => void)[] = [];
  readonly #budget: Budget;
  readonly #stop: Stop;
  readonly #timer: NodeJS.Timeout | undefined;

  /** `expectedUsd` is what an attempt cost in the baseline. */
  constructor(budget: Budget, stop: Stop, expectedUsd?: number) {
    this.#budget = budget;
    this.#stop = stop;
    this.#dearest = { call: expectedUsd, attempt: expectedUsd };
    const { minutes } = budget;
    const message = `The budget of ${minutes} minutes ran out. Raise \`budget.minutes\` or \`concurrency\`, or shard the run.`;
    if (minutes !== undefined) this.#timer = setTimeout(() => stop.abort('budget', message), timerDelay(minutes * 60));
  }

  get usd(): number | null {
    return sumCost(this.cost).usd;
  }

  /** Waits until the budget has room for one more attempt. */
  async admit(): Promise<Ticket> {
    if (this.#budget.usd === undefined)
      return { meter: undefined, close: (attempt) => attempt && this.charge(attempt) };
    await this.#enter('attempt');
    let metered = 0;
    let isOpen = true;
    return {
      meter: async () => {
        await this.#enter('call');
        return (usd) => {
          if (isOpen) metered += usd ?? 0;
          else this.cost = addCosts(this.cost, { agent: { tokens: 0, usd }, judge: noSpend });
          this.#count({ tokens: 0, usd });
          // A call that failed says nothing of what one costs.
          if (usd) this.#dearest.attempt ??= usd;
          this.#leave('call', usd === 0 ? undefined : (usd ?? 0));
        };
      },
      close: (attempt) => {
        isOpen = false;
        if (attempt) {
          if (attempt.usd !== null) this.#knownUsd -= metered;
          this.charge(attempt);
        } else this.cost = addCosts(this.cost, { agent: { tokens: 0, usd: metered }, judge: noSpend });
        const usd = attempt && (sumCost(getAttemptCost(attempt)).usd ?? 0);
        if (attempt?.outcome !== 'error') this.#dearest.call ??= usd;
        this.#leave('attempt', usd === undefined ? undefined : Math.max(0, usd - metered));
      },
    };
  }

  async #enter(kind: 'call' | 'attempt'): Promise<void> {
    const most = mostShare * (this.#budget.usd ?? 0) + 1e-9;
    const fits = () => this.#knownUsd + (this.#running[kind] + 1) * (this.#dearest[kind] ?? most) <= most;
    while (!fits() && this.#running[kind] > 0) await new Promise<void>((wake) => this.#waiting.push(wake));
    if (!fits() && this.#dearest[kind] !== undefined && this.#knownUsd > 0) {
      if (kind === 'attempt') this.#stop.drain('budget', this.#describeEnd());
      else {
        this.#stop.abort('budget', this.#describeEnd());
        throw new Aborted();
      }
    }
    this.#running[kind] += 1;
  }

  #leave(kind: 'call' | 'attempt', usd: number | undefined): void {
    this.#running[kind] -= 1;
    if (usd !== undefined) this.#dearest[kind] = Math.max(this.#dearest[kind] ?? 0, usd);
    for (const wake of this.#waiting.splice(0)) wake();
  }

  #describeEnd(): string {
    return `The budget of ${dollars(this.#budget.usd ?? 0)} ran out. Raise \`budget.usd\`, or run fewer cases.`;
  }

  charge(attempt: Attempt): void {
    this.cost = addCosts(this.cost, getAttemptCost(attempt));
    for (const spend of [attempt, attempt.judge, attempt.user]) if (spend) this.#count(spend);
  }

  /** Counts a call of the judge's model that grades no attempt. */
  chargeJudge(spend: Spend & { model?: string }): void {
    this.cost = addCosts(this.cost, { agent: noSpend, judge: spend });
    this.#count(spend);
  }

  #count({ tokens, usd, model }: Spend & { model?: string }): void {
    const limit = this.#budget.usd;
    if (limit === undefined) return;
    if (usd === null && tokens > 0) {
      const message = `The price of ${model ?? 'the model'} is unknown, so the budget cannot be kept. Add it under \`prices\`.`;
      this.unpriced ??= { code: 'budget', subject: 'run', message };
      this.#stop.drain('budget', message);
    }
    this.#knownUsd += usd ?? 0;
    if (this.#knownUsd >= limit) this.#stop.drain('budget', this.#describeEnd());
  }

  close(): void {
    clearTimeout(this.#timer);
  }
}
