export type Environment = Record<string, string | undefined>;

/** The time, and waiting for it. Tests replace the clock, so that a back-off or a month of nightly runs takes no time. */
export interface Clock {
  /** Milliseconds since 1970. */
  now(): number;
  /** Rejects when the signal is aborted. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
}

/** Where a model is reached. */
export interface Endpoint {
  baseUrl?: string;
  apiKey: string;
}
