import type { ToolSpec } from '../../core/tools.ts';

/** What the host can be asked to do for an attempt. */
export type HostTask =
  | { do: 'load'; file: string }
  | { do: 'call'; file: string; argument: unknown }
  | { do: 'open_tools'; file: string; argument: { workspace: string } }
  | { do: 'run_tool'; name: string; input: unknown }
  | { do: 'read_state' | 'close_tools' | 'abort' };

/** The result of `open_tools`. */
export interface OpenedTools {
  tools: ToolSpec[];
  /** The module returned only a list, so there is no state to read and nothing to close. */
  isList: boolean;
}

export interface HostRequest {
  id: number;
  task: HostTask;
}

/** What a module threw, or an error behind it. `names` are its name and its classes. `status` is an HTTP status. */
export interface Cause {
  names: string[];
  status?: number;
}

/** `json` is the task's result. A `crash` is not a reply to a request: it says that the process is about to end. */
export type HostReply =
  { id: number; cpuMs: number; json?: string; error?: string; causes?: Cause[] } | { crash: string };

/** Writes JSON, and keeps the values that `JSON.stringify` would silently empty or refuse. */
export const toJson = (value: unknown): string | undefined =>
  JSON.stringify(value, (_, part) => {
    if (part instanceof Map) return Object.fromEntries(part);
    if (part instanceof Set) return [...part];
    return typeof part === 'bigint' ? String(part) : part;
  });
