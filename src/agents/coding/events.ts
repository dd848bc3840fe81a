import type { ProcessResult } from '../../system/process.ts';
import { parseOrUndefined } from '../../text/embedded-json.ts';
import type { CallOptions, CliEnvironment } from './launcher.ts';

/** What a CLI printed. If it has ended, it exited by itself or passbar stopped it, for example at a time-out. */
export interface EventStream<Event> {
  events: Event[];
  exit?: ProcessResult;
  interruption?: unknown;
}

/** Hooks and wrappers may print lines of their own between the events. */
const parseEvent = <Event>(line: string) =>
  line.startsWith('{') ? (parseOrUndefined(line) as Event | undefined) : undefined;

/** Calls a CLI that prints one JSON event on each line. If `watch` throws, the CLI is stopped. */
export async function streamEvents<Event>(
  environment: CliEnvironment,
  args: string[],
  options: CallOptions,
  watch?: (events: Event[]) => void,
): Promise<EventStream<Event>> {
  const events: Event[] = [];
  const onLine = (line: string) => {
    const event = parseEvent<Event>(line);
    if (!event) return;
    events.push(event);
    watch?.(events);
  };
  return environment.call(args, { ...options, onLine }).then(
    (exit) => ({ events, exit }),
    (interruption) => ({ events, interruption }),
  );
}
