import type { ReplayedAttempt } from './replayer.ts';

interface CaseSupply {
  versions: Map<string, ReplayedAttempt[]>;
  /** Another version than the head has been asked for an attempt. */
  inTrial: boolean;
  isLive: boolean;
}

/** Hands out replayed attempts in place of live ones. */
export class Supply {
  readonly #cases = new Map<string, CaseSupply>();

  #open(id: string): CaseSupply {
    const supply = this.#cases.get(id) ?? { versions: new Map(), inTrial: false, isLive: false };
    this.#cases.set(id, supply);
    return supply;
  }

  offer(version: string, id: string, attempts: ReplayedAttempt[]): void {
    this.#open(id).versions.set(version, attempts);
  }

  /**
   * The two sides of a trial must meet the same model. So the head's attempts from outside a trial are not used in one,
   * and after one live attempt a case gets no more old ones.
   */
  async take(version: string, id: string, number: number): Promise<{ replayed?: ReplayedAttempt; inTrial: boolean }> {
    const supply = this.#open(id);
    supply.inTrial ||= version !== 'head';
    // The other side of a pair asks in the same tick.
    await undefined;
    const { versions, inTrial, isLive } = supply;
    const replayed = versions.get(version)?.[number - 1];
    if (replayed && !isLive && (!inTrial || replayed.recorded.in_trial)) return { replayed, inTrial };
    supply.isLive = true;
    return { inTrial };
  }
}
