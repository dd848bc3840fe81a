import { errorMessage } from '../../core/errors.ts';
import type { Toolbox } from '../../core/tools.ts';
import type { Tool } from '../../core/user-code.ts';
import { createSchemaCheck, type SchemaCheck } from '../../text/json-schema.ts';
import { toJson } from './protocol.ts';
import { isProviderError } from './provider-failure.ts';

const isTool = (tool: Partial<Tool> | undefined) =>
  typeof tool?.name === 'string' && typeof tool.run === 'function' && typeof tool.input_schema === 'object';

/** Takes what a tools factory returned. */
export async function openToolbox(returned: unknown): Promise<Toolbox> {
  const box = (Array.isArray(returned) ? { tools: returned } : returned) as
    | { tools?: Tool[]; state?: unknown; close?(): unknown }
    | undefined;
  if (!Array.isArray(box?.tools) || !box.tools.every(isTool)) {
    throw new TypeError('it must return [{ name, description, input_schema, run }], or { tools, state, close }');
  }
  const tools = new Map<string, { tool: Tool; check: SchemaCheck }>();
  for (const tool of box.tools) tools.set(tool.name, { tool, check: await createSchemaCheck(tool.input_schema) });
  if (tools.size < box.tools.length) throw new TypeError('two of its tools have the same name');

  return {
    tools: box.tools.map(({ name, description, input_schema }) => ({ name, description, input_schema })),
    state: async () => (typeof box.state === 'function' ? box.state() : box.state),
    close: async () => void (await box.close?.()),
    async call(name, input) {
      const found = tools.get(name);
      if (!found) return { error: 'unknown_tool' };
      const problem = found.check(input);
      if (problem) return { error: 'invalid_arguments', result: `Invalid input: ${problem}` };
      const started = performance.now();
      const elapsed = () => Math.round(performance.now() - started);
      try {
        const value = await found.tool.run(input);
        return { result: typeof value === 'string' ? value : (toJson(value) ?? ''), duration_ms: elapsed() };
      } catch (error) {
        // An HTTP status is not enough here, because a suite may simulate a failing tool to see how the agent reacts.
        if (isProviderError(error)) throw error;
        return { error: 'failed', result: errorMessage(error) || 'The tool failed.', duration_ms: elapsed() };
      }
    },
  };
}
