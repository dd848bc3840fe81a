import type { ProcessResult } from '../../system/process.ts';
import type { CallOptions, CliEnvironment } from './launcher.ts';

/** What a CLI printed, and how it ended: by itself, or by an error of ours, such as a time-out. */
export type EventStream<Event> = { events: Event[] } & ({ exit: ProcessResult } | { interruption: unknown });

/** Hooks and wrappers may print lines of their own between the events. */
function parseEvent<Event>(line: string): Event | undefined {
  try {
    return line.startsWith('{') ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}

/** Calls a CLI that prints a JSON event a line. What `watch` throws interrupts it. */
export async function streamEvents<Event>(
  place: CliEnvironment,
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
  return place.call(args, { ...options, onLine }).then(
    (exit) => ({ events, exit }),
    (interruption) => ({ events, interruption }),
  );
}
