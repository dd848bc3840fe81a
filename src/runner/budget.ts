import { type Attempt, getAttemptCost } from '../core/attempt.ts';
import type { Reason } from '../core/reason.ts';
import { addCosts, noSpend, type RunCost, type Spend, sumCost } from '../core/spend.ts';
import type { Budget } from '../core/suite.ts';
import { dollars } from '../text/figures.ts';
import { type Stop, timerDelay } from './stop.ts';

/** Counts what a run spends, and stops it at its budget. */
export class BudgetTracker {
  /** Set once an attempt has used tokens at an unknown price, if there is a budget in dollars. */
  unpriced: Reason | undefined;
  cost: RunCost = { agent: noSpend, judge: noSpend };
  #knownUsd = 0;
  readonly #budget: Budget;
  readonly #stop: Stop;
  readonly #timer: NodeJS.Timeout | undefined;

  constructor(budget: Budget, stop: Stop) {
    this.#budget = budget;
    this.#stop = stop;
    const { minutes } = budget;
    const message = `The budget of ${minutes} minutes ran out. Raise \`budget.minutes\` or \`concurrency\`, or shard the run.`;
    if (minutes !== undefined) this.#timer = setTimeout(() => stop.abort('budget', message), timerDelay(minutes * 60));
  }

  get usd(): number | null {
    return sumCost(this.cost).usd;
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
    if (this.#knownUsd >= limit) {
      this.#stop.drain('budget', `The budget of ${dollars(limit)} ran out. Raise \`budget.usd\`, or run fewer cases.`);
    }
  }

  close(): void {
    clearTimeout(this.#timer);
  }
}
