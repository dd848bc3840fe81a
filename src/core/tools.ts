import type { Attachment, AttemptContext } from './agent.ts';
import type { ToolCall } from './transcript.ts';

/** A tool, as a model is told about it. */
export interface ToolSpec {
  name: string;
  description?: string;
  input_schema: Record<string, unknown>;
}

/** A tool that passbar gives an agent. `source` is the path of keys that names its source in the agent's definition. */
export interface GivenTool {
  tool: ToolSpec;
  source: string[];
}

export interface ToolResult extends Pick<ToolCall, 'result' | 'error' | 'duration_ms'> {
  /** These go to the model, and not into the transcript. */
  attachments?: Attachment[];
}

/** One attempt's tools. They keep their state from the first call until `close`. */
export interface Toolbox {
  tools: ToolSpec[];
  /** What the source tells the model about its tools. It follows the system prompt. */
  instructions?: string;
  /** A tool that fails gives a result with an `error`, which goes back to the model. */
  call(name: string, input: unknown): Promise<ToolResult>;
  /** The state that verifiers are given. Not every source has one. */
  state?(): Promise<unknown>;
  close(): Promise<void>;
}

/** Where an agent's tools come from. */
export interface ToolSource {
  open(attempt: AttemptContext): Promise<Toolbox>;
  close(): Promise<void>;
}

/** Leaves out a tool whose schema allows for arguments that it does not list. */
export const listToolArguments = (tools: ToolSpec[]): Record<string, string[]> =>
  Object.fromEntries(
    tools.flatMap(({ name, input_schema: schema }) => {
      const isOpen = ['additionalProperties', 'patternProperties', 'allOf', 'anyOf', 'oneOf', '$ref'].some(
        (key) => schema[key],
      );
      return schema.properties && !isOpen ? [[name, Object.keys(schema.properties)]] : [];
    }),
  );
