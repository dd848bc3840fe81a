import { AttemptError, errorMessage } from '../core/errors.ts';
import type { ToolSource, ToolSpec } from '../core/tools.ts';
import { openHost } from '../system/host/host.ts';
import type { HostOptions } from '../system/host/host-process.ts';
import type { OpenedTools } from '../system/host/protocol.ts';
import { createToolCheck, type SchemaCheck } from '../text/json-schema.ts';

/** Arguments are checked here, because a validator takes longer to load than the host takes to start. */
async function createChecks(file: string, tools: ToolSpec[]): Promise<Map<string, SchemaCheck>> {
  const checks = new Map<string, SchemaCheck>();
  for (const { name, input_schema } of tools) {
    const check = await createToolCheck(input_schema).catch((error) => {
      throw new AttemptError('agent', `${file} gives ${name} an invalid \`input_schema\`: ${errorMessage(error)}`);
    });
    checks.set(name, check);
  }
  return checks;
}

/** The tools that a user's module returns. The module is called once for each attempt, in the module host. */
export function openModuleTools(file: string, options: HostOptions): ToolSource {
  const host = openHost(options);
  return {
    async open(context) {
      const { caseId, attempt, workspace } = context;
      const argument = { caseId, attempt, workspace: await workspace.reserve() };
      const { ask, requireAlive, close } = await host.openSession({ ...context, file });
      try {
        const { tools, isList } = await ask<OpenedTools>({ do: 'open_tools', file, argument });
        const checks = await createChecks(file, tools);
        return {
          tools,
          async call(name, input) {
            const problem = checks.get(name)?.(input);
            if (problem) return { error: 'invalid_arguments', result: `Invalid input: ${problem}` };
            return ask({ do: 'run_tool', name, input });
          },
          // A tool may crash its process after it has returned.
          state: isList ? requireAlive : () => ask({ do: 'read_state' }),
          close: () => close(isList ? undefined : { do: 'close_tools' }),
        };
      } catch (error) {
        await close();
        throw error;
      }
    },
    close: host.close,
  };
}
