// This is the process that runs users' modules.

import { resolve, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { inspect } from 'node:util';
import { errorMessage } from '../../core/errors.ts';
import { memoize } from '../../core/memoize.ts';
import type { ToolResult } from '../../core/tools.ts';
import type { Tool } from '../../core/user-code.ts';
import { makePrivateFolder } from '../files/paths.ts';
import { outputLimit } from '../output-limit.ts';
import type { HostReply, HostRequest, HostTask, OpenedTools } from './protocol.ts';
import { toJson } from './protocol.ts';
import { isProviderError, listCauses } from './provider-failure.ts';
import { importModule } from './typescript.ts';

const isTool = (tool: Partial<Tool> | undefined) =>
  typeof tool?.name === 'string' && typeof tool.run === 'function' && typeof tool.input_schema === 'object';

interface Toolbox {
  tools: Tool[];
  state?: unknown;
  close?(): unknown;
}

/** Takes what a tools factory returned. */
function toToolbox(returned: unknown): Toolbox {
  const box = (Array.isArray(returned) ? { tools: returned } : returned) as Toolbox | undefined;
  if (!Array.isArray(box?.tools) || !box.tools.every(isTool)) {
    throw new TypeError('it must return [{ name, description, input_schema, run }], or { tools, state, close }');
  }
  const names = new Set(box.tools.map(({ name }) => name));
  if (names.size < box.tools.length) throw new TypeError('two of its tools have the same name');
  return box;
}

async function runTool(tool: Tool | undefined, input: unknown): Promise<ToolResult> {
  if (!tool) return { error: 'unknown_tool' };
  const started = performance.now();
  const elapsed = () => Math.round(performance.now() - started);
  try {
    const value = await tool.run(input);
    return { result: typeof value === 'string' ? value : (toJson(value) ?? ''), duration_ms: elapsed() };
  } catch (error) {
    // An HTTP status is not enough here, because a suite may simulate a failing tool to see how the agent reacts.
    if (isProviderError(listCauses(error))) throw error;
    return { error: 'failed', result: errorMessage(error) || 'The tool failed.', duration_ms: elapsed() };
  }
}

const root = process.cwd();
let stop = new AbortController();
let toolbox: Toolbox = { tools: [] };
const send: ((answer: HostReply) => void) | undefined = process.send?.bind(process);
// Libraries take `process.send` as a sign that they run under a process manager, and talk to it.
process.send = undefined;

/** Says what was thrown, and where in the project if the stack shows that. */
function describeError(error: unknown): string {
  if (!(error instanceof Error)) return inspect(error);
  const frames = error.stack?.split('\n').filter((line) => /^\s+at /.test(line) && !line.includes('node_modules'));
  const frame = frames?.find((line) => line.includes(`${root}${sep}`));
  const place = frame
    ?.split(`${root}${sep}`)
    .at(-1)
    ?.replace(/:\d+\)?$/, '');
  return place ? `${error} (${place})` : `${error}`;
}

const load = memoize(async (file: string) => {
  const { default: exported } = await importModule(resolve(root, file));
  // CommonJS compiled from a module has its default export one level down.
  const main = typeof exported === 'function' ? exported : (exported as { default?: unknown } | undefined)?.default;
  if (typeof main !== 'function') throw new TypeError('its default export must be a function');
  return main as (argument: unknown) => unknown;
});

async function callDefault(file: string, argument: unknown) {
  stop = new AbortController();
  const { signal } = stop;
  return (await load(file))(typeof argument === 'object' ? Object.assign(argument ?? {}, { signal }) : argument);
}

/** Most tools use no workspace, and a folder costs more than all their calls. */
const withWorkspaceOnDemand = (argument: { workspace: string }) => ({
  ...argument,
  get workspace() {
    makePrivateFolder(argument.workspace);
    return argument.workspace;
  },
});

async function openTools(file: string, argument: { workspace: string }): Promise<OpenedTools> {
  const returned = await callDefault(file, withWorkspaceOnDemand(argument));
  toolbox = toToolbox(returned);
  const tools = toolbox.tools.map(({ name, description, input_schema }) => ({ name, description, input_schema }));
  return { tools, isList: Array.isArray(returned) };
}

const closeToolbox = async () => void (await toolbox.close?.());

async function perform(task: HostTask): Promise<unknown> {
  switch (task.do) {
    case 'load':
      return void (await load(task.file));
    case 'call':
      return callDefault(task.file, task.argument);
    case 'open_tools':
      return openTools(task.file, task.argument);
    case 'run_tool':
      return runTool(
        toolbox.tools.find(({ name }) => name === task.name),
        task.input,
      );
    case 'read_state':
      return typeof toolbox.state === 'function' ? toolbox.state() : toolbox.state;
    case 'close_tools':
      // The attempt is over, so this error cannot change its result.
      return closeToolbox().catch((error) => console.error(`\`close\` threw ${describeError(error)}`));
    case 'abort':
      return stop.abort();
  }
}

function readCpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

process.on('message', async ({ id, task }: HostRequest) => {
  try {
    const json = toJson(await perform(task));
    if (json && json.length > outputLimit) throw new RangeError(`its result is over ${outputLimit / 2 ** 20} MB`);
    // A rejection that the task left unhandled ends the process first, and so counts against it.
    await setImmediate();
    send?.({ id, cpuMs: readCpuMs(), json });
  } catch (error) {
    send?.({ id, cpuMs: readCpuMs(), error: describeError(error), causes: listCauses(error) });
  }
});
process.on('uncaughtExceptionMonitor', (error) => send?.({ crash: describeError(error) }));
process.on('disconnect', () => process.exit());
