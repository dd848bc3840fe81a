import type { AgentContext } from '../../core/agent.ts';
import { UsageError } from '../../core/errors.ts';
import type { GivenTool, Toolbox, ToolSource, ToolSpec } from '../../core/tools.ts';
import { openModuleTools } from '../../tools/module.ts';
import type { ToolLoopDefinition } from './definition.ts';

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

/** Gives each tool a name that model APIs accept. MCP also allows dots, and longer names. */
export function offerTools(tools: ToolSpec[]): Map<string, ToolSpec> {
  const offered = new Map<string, ToolSpec>();
  for (const tool of tools) {
    const isTaken = (name: string) => offered.has(name) || tools.some((other) => other !== tool && other.name === name);
    const plain = tool.name.replace(/[^\w-]/g, '_').slice(0, 64);
    let name = plain;
    for (let number = 2; isTaken(name); number++) name = `${plain.slice(0, 60)}_${number}`;
    offered.set(name, tool);
  }
  return offered;
}

type Opened = [source: string, toolbox: Toolbox];

const closeAll = async (things: { close(): Promise<void> }[]) =>
  void (await Promise.all(things.map((thing) => thing.close())));

/** Gives an agent the tools of all its sources. The keys are the sources' names, for messages. */
function joinToolSources(agent: string, sources: Record<string, ToolSource>, hidden: string[] = []): ToolSource {
  return {
    async open(attempt) {
      const results = await Promise.allSettled(
        Object.entries(sources).map(async ([name, source]): Promise<Opened> => [name, await source.open(attempt)]),
      );
      const opened = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
      try {
        for (const result of results) if (result.status === 'rejected') throw result.reason;
        return joinToolboxes(agent, opened, hidden);
      } catch (error) {
        await closeAll(opened.map(([, toolbox]) => toolbox));
        throw error;
      }
    },
    close: () => closeAll(Object.values(sources)),
  };
}

function joinToolboxes(agent: string, opened: Opened[], hidden: string[]): Toolbox {
  const listShown = ({ tools }: Toolbox) => tools.filter(({ name }) => !hidden.includes(name));
  const owners = new Map<string, Opened>();
  for (const entry of opened) {
    for (const { name } of listShown(entry[1])) {
      const [other] = owners.get(name) ?? [];
      if (other) {
        throw new UsageError({
          message: `${agent} gets a tool named ${JSON.stringify(name)} from both ${other} and ${entry[0]}.`,
          fix: "Rename one of them, or leave one out with the server's `tools` list.",
        });
      }
      owners.set(name, entry);
    }
  }
  const toolboxes = opened.map(([, toolbox]) => toolbox);
  const hint = owners.size > 0 ? ` Use one of: ${[...owners.keys()].join(', ')}` : '';

  return {
    tools: toolboxes.flatMap(listShown),
    instructions: toolboxes.flatMap(({ instructions }) => instructions || []).join('\n\n'),
    call: async (name, input) =>
      owners.get(name)?.[1].call(name, input) ?? { error: 'unknown_tool', result: `No tool is named ${name}.${hint}` },
    state: async () => toolboxes.find((toolbox) => toolbox.state)?.state?.(),
    close: () => closeAll(toolboxes),
  };
}
