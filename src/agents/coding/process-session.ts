import { PassThrough } from 'node:stream';
import type { SessionSetup } from './cli.ts';
import { type EventStream, streamEvents } from './launcher.ts';

interface Command<Event> {
  args: string[];
  env: Record<string, string>;
  /** Gets each event as it comes. If it throws, the CLI is stopped. */
  watch(event: Event): void;
}

/** How long the CLI may take to run its last hooks and exit, once the conversation is over. */
const exitMs = 10_000;

/** Runs a CLI that takes JSON lines. One process serves all turns of an attempt, so that its MCP servers keep their state. */
export function startProcessSession<Event>(
  { attempt, environment }: SessionSetup,
  { args, env, watch }: Command<Event>,
) {
  const input = new PassThrough();
  const tooSlow = new AbortController();
  const signal = AbortSignal.any([attempt.signal, tooSlow.signal]);
  const unread: Event[] = [];
  let onEvent = (_event: Event) => {};

  const ended = streamEvents<Event>(environment, args, { env, input, signal }, (events) => {
    const event = events.at(-1) as Event;
    unread.push(event);
    watch(event);
    onEvent(event);
  });

  return {
    write: (line: object) => void (input.writable && input.write(`${JSON.stringify(line)}\n`)),
    /** Returns the events since the last reading, up to this one or else to the end of the process. */
    async readTo(isLast: (event: Event) => boolean): Promise<EventStream<Event>> {
      const arrival = new Promise<void>((resolve) => {
        onEvent = (event) => void (isLast(event) && resolve());
      });
      const ending = unread.some(isLast) ? undefined : await Promise.race([arrival, ended]);
      return { ...ending, events: unread.splice(0, unread.findIndex(isLast) + 1 || unread.length) };
    },
    endInput: () => void input.end(),
    async close() {
      input.end();
      const timer = setTimeout(() => tooSlow.abort(), exitMs);
      await ended;
      clearTimeout(timer);
    },
  };
}
