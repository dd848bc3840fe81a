import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { ChatMessage, UserTurn } from '../../../core/agent.ts';
import { findNamed } from '../../../core/components.ts';
import { simulatedUserName } from '../../../core/suite.ts';
import { findAccess } from '../../../models/gateway/live.ts';
import { addRoleInstructions, askForJson } from '../../structured-output.ts';
import type { CliSession, CliTurn, LaunchedCli, LaunchSetup, SessionSetup } from '../cli.ts';
import { matchMocks } from '../cli.ts';
import { HarnessReader, toStrings } from '../components/reader.ts';
import { saveAttachments, writeHomeFiles } from '../home-files.ts';
import { streamEvents } from '../launcher.ts';
import { expectInstructions } from '../not-loaded.ts';
import { instructionFiles, listCopilotComponents, settingsFiles } from './components.ts';
import { compareWithEvents, readLog } from './not-loaded.ts';
import { listRules, listTools, toPermissionFlags } from './permissions.ts';
import { defaultModel, findProvider, toProviderVariables } from './provider.ts';
import type { CopilotEvent } from './reading.ts';
import { readCopilotEvents } from './reading.ts';

/** Each attempt has a home of its own. The id is in every request, so a fixed one lets attempts share the prompt cache. */
const sessionId = '00000000-0000-4000-8000-000000000000';

/** Returns the messages as the CLI stores a session. */
function toStoredSession(messages: ChatMessage[]): string {
  const timestamp = new Date().toISOString();
  const start = { sessionId, version: 1, producer: 'copilot-agent', copilotVersion: '1', startTime: timestamp };
  return [
    { type: 'session.start', data: start },
    ...messages.map(({ role, text }) => ({
      type: `${role}.message`,
      data: { messageId: randomUUID(), content: text },
    })),
  ]
    .map((event) => `${JSON.stringify({ ...event, id: randomUUID(), timestamp, parentId: null })}\n`)
    .join('');
}

/** With a provider's key, the CLI does not look for a model in the harness by itself. */
async function chooseModel({ definition, context }: LaunchSetup): Promise<string> {
  // The judge must not change with the harness that it grades.
  if (definition.model || ['judge', simulatedUserName].includes(context.name)) return definition.model ?? defaultModel;
  const root = await context.copyHarness();
  const reader = new HarnessReader(root);
  const subagents = listCopilotComponents(root).components.filter(({ kind }) => kind === 'subagent');
  const named = [
    findNamed(subagents, definition.subagent ?? '')[0]?.frontMatter.model,
    ...settingsFiles.toReversed().map((file) => reader.readSettings(file, { comments: true })?.model),
  ];
  const model = named.flatMap(toStrings).find((name) => !['auto', 'inherit'].includes(name)) ?? defaultModel;
  // An editor writes the name as its menu shows it: `Claude Sonnet 4.6 (copilot)`.
  return model
    .replace(/ \(.*\)$/, '')
    .toLowerCase()
    .replaceAll(' ', '-');
}

async function openSession(setup: SessionSetup, model: string): Promise<CliSession> {
  const { attempt, definition, environment, endpoint, harness, schema } = setup;
  const { role, signal, messages = [] } = attempt;
  const { workspace, home, inside } = environment;
  const servers = harness?.mcpServers ?? [];
  const mocked = [...matchMocks(setup.mocks, servers)];
  const mcpServers = Object.fromEntries(mocked.map(([name, { url }]) => [name, { type: 'http', url, tools: ['*'] }]));
  await writeHomeFiles(environment, {
    '.copilot/config.json': { trustedFolders: harness ? [inside.workspace] : [] },
    ...(messages.length > 0 && { [`.copilot/session-state/${sessionId}/events.jsonl`]: toStoredSession(messages) }),
  });
  const rules = [...listRules(definition, !!role), ...mocked.map(([tool]) => ({ tool }))];
  const serverNames = servers.map(({ name }) => name);
  const args = ['--output-format', 'json', '--no-ask-user', '--session-id', sessionId, '--log-level', 'error'];
  args.push(...toPermissionFlags(rules, serverNames, inside.workspace));
  args.push('--additional-mcp-config', JSON.stringify({ mcpServers }));
  if (definition.subagent) args.push('--agent', definition.subagent);
  if (role) args.push('--no-custom-instructions');
  const env = { ...toProviderVariables(model, `${endpoint.baseUrl}`), COPILOT_PROVIDER_API_KEY: endpoint.apiKey };
  const listUnsent = expectInstructions(workspace, harness ? instructionFiles : []);

  async function send({ prompt, attachments }: UserTurn): Promise<CliTurn> {
    const files = await saveAttachments(environment, attachments);
    const logs = `logs-${randomUUID()}`;
    const flags = ['--log-dir', join(inside.home, logs), ...files.flatMap((file) => ['--attachment', file])];
    const input = schema ? `${prompt}\n\n${askForJson(schema)}` : addRoleInstructions(prompt, role);
    const stream = await streamEvents<CopilotEvent>(environment, [...args, ...flags], { env, input, signal });
    const reading = readCopilotEvents(stream.events, prompt);
    reading.transcript.available_tools = listTools(definition);
    if (!harness) return { stream, ...reading, notLoaded: [] };
    const reader = new HarnessReader(home);
    const log = reader.listFiles(logs).map(reader.readText).join('\n');
    const { notLoaded, hookErrors } = readLog(log.replaceAll(`${inside.workspace}/`, ''));
    notLoaded.push(...compareWithEvents(stream.events, harness), ...listUnsent(setup.listCalls()));
    if (hookErrors.length > 0) reading.transcript.hook_errors = [...new Set(hookErrors)];
    return { stream, ...reading, notLoaded: [...new Set(notLoaded)] };
  }
  return { send };
}

export async function launchCopilot(launch: LaunchSetup): Promise<LaunchedCli> {
  const model = await chooseModel(launch);
  return {
    access: findAccess(findProvider(model), launch.definition, launch.context),
    open: (setup) => openSession(setup, model),
  };
}
