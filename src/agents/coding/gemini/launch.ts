import { join } from 'node:path';
import type { UserTurn } from '../../../core/agent.ts';
import type { ToolCall } from '../../../core/transcript.ts';
import type { WireCall } from '../../../models/gateway/calls.ts';
import { findAccess } from '../../../models/gateway/live.ts';
import { toMapping } from '../../../text/values.ts';
import { addRoleInstructions, askForJson } from '../../structured-output.ts';
import type { CliSession, CliTurn, LaunchedCli, LaunchSetup, LoadedHarness, SessionSetup } from '../cli.ts';
import { describeFailedServer } from '../cli.ts';
import { toStrings } from '../components/reader.ts';
import { writeHomeFiles } from '../home-files.ts';
import { streamEvents } from '../launcher.ts';
import { expectInstructions, findBrokenScript } from '../not-loaded.ts';
import { listInstructionFiles } from './components.ts';
import { listRules, listTools } from './policy.ts';
import type { GeminiEvent } from './reading.ts';
import { readGeminiEvents } from './reading.ts';
import { installSettings, replaceSettings } from './settings.ts';

const loadingError =
  /(Agent loading error|Error registering project agent|Invalid hook event name|Discarding invalid hook|\[FileCommandLoader\] (Failed|Skipping)|(\[\w+\] )?Policy file error).*/g;

/** The tool that starts a skill lists those that loaded. */
function listMissingSkills({ components }: LoadedHarness, calls: WireCall[], disabled: string[]): string[] {
  const tool = calls.flatMap(({ request }) => request?.tools ?? []).find(({ name }) => name === 'activate_skill');
  const loaded = toMapping(toMapping(tool?.input_schema.properties).name).enum;
  return components
    .filter(({ kind, file }) => Array.isArray(loaded) && kind === 'skill' && file.startsWith('.gemini/'))
    .filter(({ name }) => ![...toStrings(loaded), ...disabled].includes(name.replace(/[:\\/<>*?"|]/g, '-')))
    .map(({ file }) => `Gemini CLI did not load the skill ${file}.`);
}

/** The CLI takes a hook that cannot run for one that blocks, and does not give its exit code. */
const listBrokenHooks = (calls: ToolCall[]) =>
  calls.flatMap(({ denied_by, result = '' }) => {
    const said = denied_by === 'hook' ? result.replace(/^[^:]*: /, '') : '';
    const isShellError = /^(ba)?sh: .*: (No such file or directory|Permission denied|command not found)$/.test(said);
    const line = isShellError ? said : findBrokenScript(2, said, ['.gemini/']);
    return line ? `A BeforeTool hook cannot run (${line}).` : [];
  });

/** A session says only that some server has a problem. */
async function listFailedServers({ environment, attempt, mocks }: SessionSetup, { mcpServers }: LoadedHarness) {
  const { stdout, stderr } = await environment.call(['mcp', 'list'], { signal: attempt.signal });
  const failed = `${stdout}\n${stderr}`.split('\n').filter((line) => line.includes('Disconnected'));
  return mcpServers
    .filter(({ name }) => failed.some((line) => line.includes(` ${name}: `)) && !mocks.some((one) => one.name === name))
    .map((server) => describeFailedServer(server, 'disconnected'));
}

async function openSession(setup: SessionSetup, isScripted: boolean): Promise<CliSession> {
  const { attempt, definition, environment, endpoint, harness, schema } = setup;
  const { role, signal, messages = [] } = attempt;
  const { workspace, inside } = environment;
  const rules = listRules(definition, !!role);
  const { settings, overridden, flags } = await installSettings(setup, rules);
  const listUnsent = expectInstructions(workspace, harness ? listInstructionFiles(settings) : []);
  // With `auto`, the CLI first asks a small model to choose, and that would use up a script's replies.
  const isRouted = /^auto\b/.test(`${definition.model ?? toMapping(settings.model).name ?? 'auto'}`);
  const model = isScripted && isRouted ? 'pro' : definition.model;
  const args = ['--output-format', 'stream-json', '--approval-mode', 'default', ...flags];
  if (model) args.push('--model', model);
  const env = { GEMINI_API_KEY: endpoint.apiKey, GOOGLE_GEMINI_BASE_URL: `${endpoint.baseUrl}` };

  let session: string[] = [];
  if (messages.length > 0) {
    const earlier = messages.map(({ role, text }, id) => ({
      id: `${id}`,
      type: role === 'user' ? 'user' : 'gemini',
      content: text,
    }));
    await writeHomeFiles(environment, { 'earlier.json': { sessionId: '0', projectHash: '0', messages: earlier } });
    session = ['--session-file', join(inside.home, 'earlier.json')];
  }

  async function send({ prompt }: UserTurn): Promise<CliTurn> {
    const input = schema ? `${prompt}\n\n${askForJson(schema)}` : addRoleInstructions(prompt, role);
    const restore = replaceSettings(workspace, overridden);
    const options = { env, input, signal };
    const stream = await streamEvents<GeminiEvent>(environment, [...args, ...session], options, restore);
    restore();
    const id = stream.events.find(({ type }) => type === 'init')?.session_id;
    if (id) session = ['--resume', id];

    const calls = setup.listCalls();
    const reading = readGeminiEvents(stream.events, {
      prompt,
      calls,
      rules,
      hasAfterToolHooks: 'AfterTool' in toMapping(settings.hooks),
      toRealPaths: (text) => text.replaceAll(inside.workspace, () => workspace),
    });
    reading.transcript.available_tools = listTools(definition);
    if (!harness) return { stream, ...reading, notLoaded: [] };
    const log = stream.exit?.stderr.replaceAll(`${inside.workspace}/`, '') ?? '';
    const notLoaded = [
      ...(log.match(loadingError) ?? []).map((line) => `Gemini CLI says: ${line.replace(/[.:]?$/, '.')}`),
      ...(log.includes('MCP issues detected') ? await listFailedServers(setup, harness) : []),
      ...listUnsent(calls),
      ...listMissingSkills(harness, calls, toStrings(toMapping(settings.skills).disabled)),
      ...listBrokenHooks(reading.transcript.tool_calls),
    ];
    const [, name] = /^\/(\S+)/.exec(prompt) ?? [];
    const slashCommand = harness.components.find((one) => one.kind === 'command' && one.name === name)?.name;
    return { stream, ...reading, notLoaded: [...new Set(notLoaded)], evidence: { slashCommand } };
  }
  return { send };
}

export const launchGemini = async ({ definition, context }: LaunchSetup): Promise<LaunchedCli> => ({
  access: findAccess('gemini', definition, context),
  open: (setup) => openSession(setup, !!context.scripted),
});
