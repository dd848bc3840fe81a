import { availableParallelism, totalmem } from 'node:os';
import type { AttemptContext } from '../core/agent.ts';
import { memoize } from '../core/memoize.ts';

/** A process that serves one attempt at a time. */
export interface PoolMember {
  isUsable(): boolean;
  /** The processor time that it has used, if that is known. */
  readonly cpuMs?: number;
  close(): Promise<void>;
}

/** A member that frees up within this time is quicker than a new one. */
const patienceMs = 20;

/** Above this share of the processors, another member would only slow the others. */
const mostLoad = 0.75;

/** passbar itself has one thread. While that is busier than this, more attempts at once would not end sooner. */
const mostOwnLoad = 0.85;

/** Its load is the mean over about this time. */
const ownLoadMs = 500;

/** A framework takes about this much memory, and the pool leaves half of the machine's to the rest. */
const memberBytes = 200 * 2 ** 20;

/** How long a program last took to start, and to serve an attempt. Each version of it has a pool, and they share this. */
const getPace = memoize((_program: string) => ({ startMs: 0, attemptMs: Infinity }));

/** Lends each attempt a process of its own. It grows while attempts wait, and there is room for another process. */
export class ProcessPool<Member extends PoolMember> {
  readonly #idle: Member[] = [];
  /** Every member, with the share of a processor that its last attempt took. */
  readonly #loads = new Map<Member, number>();
  readonly #lentAt = new Map<Member, { at: number; cpuMs: number }>();
  readonly #waiting = new Set<() => void>();
  readonly #cores = availableParallelism();
  readonly #mostMembers = Math.max(this.#cores, Math.floor(totalmem() / 2 / memberBytes));
  readonly #closing: Promise<void>[] = [];
  readonly #pace: ReturnType<typeof getPace>;
  #starting = 0;
  #grownAt = -Infinity;
  #limit = Infinity;
  #marks = { older: performance.eventLoopUtilization(), newer: performance.eventLoopUtilization() };

  constructor(program: string) {
    this.#pace = getPace(program);
  }

  /** `start` is called if no member is free. The wait for a free one goes through `untimed`. */
  async take(
    start: () => Promise<Member>,
    { signal, untimed }: Pick<AttemptContext, 'signal' | 'untimed'>,
  ): Promise<Member> {
    let hasWaited = this.#loads.size + this.#starting === 0;
    for (;;) {
      signal.throwIfAborted();
      const idle = this.#idle.pop();
      if (idle?.isUsable()) return this.#lend(idle);
      if (idle) this.#discard(idle);
      else if (hasWaited && this.#mayGrow()) return this.#lend(await this.#grow(start));
      else hasWaited = await (untimed ? untimed(this.#wait) : this.#wait());
    }
  }

  give(member: Member): void {
    const { at = 0, cpuMs = 0 } = this.#lentAt.get(member) ?? {};
    this.#pace.attemptMs = performance.now() - at;
    this.#loads.set(member, ((member.cpuMs ?? 0) - cpuMs) / this.#pace.attemptMs);
    if (member.isUsable()) this.#idle.push(member);
    else this.#discard(member);
    const [first] = this.#waiting;
    first?.();
  }

  limitTo(members: number): void {
    this.#limit = Math.min(this.#limit, members);
  }

  async close(): Promise<void> {
    for (const member of this.#loads.keys()) this.#discard(member);
    await Promise.all(this.#closing);
  }

  #mayGrow(): boolean {
    const load = [...this.#loads.values()].reduce((total, each) => total + each, 0);
    const size = this.#loads.size + this.#starting;
    const isQuiet = load < mostLoad * this.#cores && this.#measureOwnLoad() < mostOwnLoad;
    const hasRoom = size < this.#cores || (size < this.#mostMembers && isQuiet);
    return hasRoom && size < this.#limit && this.#starting < this.#cores && (size !== 1 || !this.#isTooSoon());
  }

  /** Many versions get only a few attempts. If those are much quicker than a start, as in a replay, one member is enough. */
  #isTooSoon(): boolean {
    const { startMs, attemptMs } = this.#pace;
    return attemptMs < startMs / 4 && (this.#starting > 0 || performance.now() - this.#grownAt < startMs / 2);
  }

  #measureOwnLoad(): number {
    const { older, newer } = this.#marks;
    const { idle, active } = performance.eventLoopUtilization(newer);
    if (idle + active > ownLoadMs) this.#marks = { older: newer, newer: performance.eventLoopUtilization() };
    return performance.eventLoopUtilization(older).utilization;
  }

  async #grow(start: () => Promise<Member>): Promise<Member> {
    const began = performance.now();
    this.#starting += 1;
    const member = await start().finally(() => {
      this.#starting -= 1;
    });
    this.#grownAt = performance.now();
    this.#pace.startMs = this.#grownAt - began;
    this.#loads.set(member, 0);
    return member;
  }

  #lend(member: Member): Member {
    this.#lentAt.set(member, { at: performance.now(), cpuMs: member.cpuMs ?? 0 });
    return member;
  }

  #discard(member: Member): void {
    this.#loads.delete(member);
    this.#lentAt.delete(member);
    this.#closing.push(member.close());
  }

  /** Resolves when a member is given back, or else with true once the patience has run out. */
  readonly #wait = () =>
    new Promise<boolean>((resolve) => {
      const wake = (isLate = false) => {
        clearTimeout(timer);
        this.#waiting.delete(wake);
        resolve(isLate);
      };
      const timer = setTimeout(wake, patienceMs, true);
      this.#waiting.add(wake);
    });
}
