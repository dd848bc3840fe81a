import type { AgentContext, AttemptContext } from '../../core/agent.ts';
import { AttemptError, AttemptLost } from '../../core/errors.ts';
import { ProcessPool } from '../../system/pool.ts';
import { shorten } from '../../text/wording.ts';
import type { HttpDefinition } from './definition.ts';
import type { Service } from './service.ts';
import { startService } from './service.ts';

/** The copies of a service. Each serves one attempt at a time, so that its requests to a model are that attempt's. */
export class ServiceCopies {
  readonly #definition: HttpDefinition;
  readonly #context: AgentContext;
  readonly #pool: ProcessPool<Service>;
  readonly #started = new Set<Service>();
  /** The copies that started beside another, and have not answered yet. */
  readonly #unproved = new Set<Service>();
  /** The start of a copy that has none beside it. Others wait for it, so that two never race for a lock. */
  #firstStart: Promise<unknown> | undefined;
  /** A service that could not start by itself is not tried again. */
  #startFailure: string | undefined;
  #isLimited = false;

  constructor(definition: HttpDefinition, context: AgentContext) {
    this.#definition = definition;
    this.#context = context;
    this.#pool = new ProcessPool(String(definition.start));
  }

  async take(attempt: AttemptContext): Promise<Service> {
    try {
      // The start has a time limit of its own.
      const start = () => this.#start(attempt);
      const service = await this.#pool.take(() => attempt.untimed?.(start) ?? start(), attempt);
      if (service.lane) attempt.lane?.takeOver(service.lane);
      return service;
    } catch (error) {
      if (error instanceof AttemptLost) return this.take(attempt);
      throw error;
    }
  }

  give(service: Service): void {
    this.#pool.give(service);
  }

  markAnswered(service: Service): void {
    this.#unproved.delete(service);
  }

  /**
   * A fixed port or a lock keeps a further copy from running, and it may open its own port before it finds that out.
   * For such a copy this stops the pool's growth, and throws `AttemptLost`. A real crash shows again in the next copy.
   */
  excuse(service: Service, ending: string, { secret }: AttemptContext): void {
    if (!this.#unproved.delete(service)) return;
    this.#pool.limitTo(Math.max(1, this.#countRunning()));
    const { name, print } = this.#context;
    if (!this.#isLimited && !secret)
      print(`A further copy of ${name} did not run, so attempts wait for the copies that do: ${shorten(ending, 300)}`);
    this.#isLimited = true;
    throw new AttemptLost();
  }

  close(): Promise<void> {
    return this.#pool.close();
  }

  #countRunning(): number {
    return [...this.#started].filter((service) => service.isUsable()).length;
  }

  async #start(attempt: AttemptContext): Promise<Service> {
    while (this.#firstStart) await this.#firstStart;
    if (this.#startFailure) throw this.#toStartError();
    if (this.#countRunning() > 0) return this.#launch(attempt, true);
    const starting = this.#launch(attempt, false);
    this.#firstStart = Promise.allSettled([starting]).then(() => {
      this.#firstStart = undefined;
    });
    return starting;
  }

  async #launch(attempt: AttemptContext, isFurther: boolean): Promise<Service> {
    const service = await startService(this.#definition, this.#context, this.#context.signal, attempt.lane);
    this.#started.add(service);
    if (isFurther) this.#unproved.add(service);
    if (!service.startFailure) return service;
    this.excuse(service, service.startFailure, attempt);
    this.#startFailure = service.startFailure;
    throw this.#toStartError();
  }

  #toStartError(): Error {
    return new AttemptError('agent', `The service did not start: ${this.#startFailure}`);
  }
}
