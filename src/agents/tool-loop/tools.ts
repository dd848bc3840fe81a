import type { AgentContext } from '../../core/agent.ts';
import type { GivenTool, ToolSource } from '../../core/tools.ts';
import { joinToolSources } from '../../tools/join.ts';
import { openModuleTools } from '../../tools/module.ts';
import type { ToolLoopDefinition } from './types.ts';

export async function openTools(definition: ToolLoopDefinition, context: AgentContext): Promise<ToolSource> {
  const { tools, mcp_servers = {}, env, hidden_tools } = definition;
  const sources: Record<string, ToolSource> = tools ? { [tools]: openModuleTools(tools, context) } : {};
  for (const [name, server] of Object.entries(mcp_servers)) {
    const { openMcpTools } = await import('../../tools/mcp/source.ts');
    const title = `the MCP server ${name}`;
    sources[title] = await openMcpTools(title, server, env, context);
  }
  return joinToolSources(context.name, sources, hidden_tools);
}

/** A module may give each case other tools, so it is asked for each. A server is started only once. */
export async function listTools(
  definition: ToolLoopDefinition,
  context: AgentContext,
  caseIds: string[],
): Promise<GivenTool[]> {
  const { tools, mcp_servers = {}, ...others } = definition;
  const ids = caseIds.length > 0 ? caseIds : ['no-case'];
  const sources = [
    { source: ['tools'], keys: { tools }, ids: tools ? ids : [] },
    ...Object.entries(mcp_servers).map(([name, server]) => ({
      source: ['mcp_servers', name],
      keys: { mcp_servers: { [name]: server } },
      ids: ids.slice(0, 1),
    })),
  ];
  const found = new Map<string, GivenTool>();
  for (const { source, keys, ids } of sources) {
    const opened = await openTools({ ...others, ...keys }, context);
    try {
      for (const caseId of ids) {
        const workspace = context.openWorkspace();
        const signal = AbortSignal.any([context.signal, AbortSignal.timeout(Math.min(context.timeout, 3600) * 1000)]);
        const listing = opened.open({ caseId, attempt: 1, workspace, signal, secret: false }).then(async (toolbox) => {
          await toolbox.close();
          return toolbox.tools;
        });
        for (const tool of await listing.finally(workspace.remove)) found.set(tool.name, { tool, source });
      }
    } finally {
      await opened.close();
    }
  }
  return [...found.values()];
}
