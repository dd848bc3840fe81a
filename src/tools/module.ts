import type { ToolSource, ToolSpec } from '../core/tools.ts';
import { openHost } from '../system/host/host.ts';
import type { HostOptions } from '../system/host/host-process.ts';

/** The tools that a user's module returns. The module is called once for each attempt, in the module host. */
export function openModuleTools(file: string, options: HostOptions): ToolSource {
  const host = openHost(options);
  return {
    async open(context) {
      const { caseId, attempt, workspace } = context;
      const argument = { caseId, attempt, workspace: await workspace.path() };
      const { ask, close } = await host.openSession({ ...context, file });
      try {
        return {
          tools: await ask<ToolSpec[]>({ do: 'open_tools', file, argument }),
          call: (name, input) => ask({ do: 'run_tool', name, input }),
          state: () => ask({ do: 'read_state' }),
          close: () => close({ do: 'close_tools' }),
        };
      } catch (error) {
        await close();
        throw error;
      }
    },
    close: host.close,
  };
}
