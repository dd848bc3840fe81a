import { UsageError } from '../core/errors.ts';
import type { Toolbox, ToolSource } from '../core/tools.ts';

type Opened = [source: string, toolbox: Toolbox];

const closeAll = async (things: { close(): Promise<void> }[]) =>
  void (await Promise.all(things.map((thing) => thing.close())));

/** Gives an agent the tools of all its sources. The keys are the sources' names, for messages. */
export function joinToolSources(agent: string, sources: Record<string, ToolSource>, hidden: string[] = []): ToolSource {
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
    call: async (name, input) =>
      owners.get(name)?.[1].call(name, input) ?? { error: 'unknown_tool', result: `No tool is named ${name}.${hint}` },
    state: async () => toolboxes.find((toolbox) => toolbox.state)?.state?.(),
    close: () => closeAll(toolboxes),
  };
}
