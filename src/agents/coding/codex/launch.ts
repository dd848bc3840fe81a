import { join } from 'node:path';
import { stringify } from 'smol-toml';
import type { ChatMessage, UserTurn } from '../../../core/agent.ts';
import type { Component } from '../../../core/components.ts';
import type { ToolCall } from '../../../core/transcript.ts';
import { readVariable } from '../../../models/endpoint.ts';
import { findAccess } from '../../../models/gateway/live.ts';
import { isFile } from '../../../system/files/read.ts';
import { askForJson } from '../../structured-output.ts';
import type { CliSession, CliTurn, LaunchedCli, LaunchSetup, SessionSetup } from '../cli.ts';
import { describeFailedServer, matchMocks } from '../cli.ts';
import type { ToolRule } from '../definition.ts';
import { writeHomeFiles } from '../home-files.ts';
import type { EventStream } from '../launcher.ts';
import { expectInstructions } from '../not-loaded.ts';
import { startProcessSession } from '../process-session.ts';
import { listCodexComponents } from './components.ts';
import type { CodexEvent } from './events.ts';
import { allowsCommand, allowsEdit, findRules, listRules, listTools } from './permissions.ts';
import { listHookRuns, listNotLoaded, readCodexEvents, unwrapCommand } from './reading.ts';
import { buildOverrides, buildUserConfig } from './settings.ts';

// `codex exec` shows neither refused commands, nor hooks, nor what subagents do. So passbar is a client of its app server.

/** Returns a function that gives the answer to each of Codex's questions. */
function createApprover(rules: ToolRule[], workspace: string) {
  const edited = new Map<string | undefined, string[]>();
  const decide = (isAllowed: boolean) => (isAllowed ? 'accept' : 'decline');
  return ({ id, method, params = {} }: CodexEvent): object | undefined => {
    const { item, itemId, command = '', serverName, _meta } = params;
    if (item?.type === 'fileChange')
      edited.set(
        item.id,
        item.changes.flatMap(({ path, kind }) => [path, kind.move_path ?? path]),
      );
    if (id === undefined || !method) return undefined;
    if (method === 'item/commandExecution/requestApproval')
      return { id, result: { decision: decide(allowsCommand(rules, unwrapCommand(command))) } };
    if (method === 'item/fileChange/requestApproval')
      return { id, result: { decision: decide(allowsEdit(rules, workspace, edited.get(itemId) ?? [])) } };
    if (method !== 'mcpServer/elicitation/request')
      return { id, error: { code: -32601, message: 'Nobody can answer.' } };
    const isAllowed = !!_meta?.tool_name && findRules(rules, `mcp__${serverName}__${_meta.tool_name}`).length > 0;
    return { id, result: { action: decide(isAllowed), content: {} } };
  };
}

const toHistoryItem = ({ role, text }: ChatMessage) => ({
  type: 'message',
  role,
  content: [{ type: role === 'user' ? 'input_text' : 'output_text', text }],
});

/** Codex has no tool for skills. The model starts one by reading its file, which shows its name. */
function listReadSkills(skills: Component[], calls: ToolCall[]): string[] {
  const isRead = ({ file, frontMatter, body }: Component, { name, arguments: given, result = '' }: ToolCall) => {
    const [folder = ''] = file.split('/').slice(-2);
    const lines = body.split('\n').filter((line) => line.trim());
    const command = name === 'exec_command' ? JSON.stringify(given) : '';
    const isNamed = command.includes(`${folder}/SKILL.md`) || /\*[^ ]*SKILL\.md|skills\/[^ ]*\*/.test(command);
    return isNamed && result.includes(lines[0] ?? `name: ${frontMatter.name}`);
  };
  return skills.filter((skill) => calls.some((call) => isRead(skill, call))).map(({ name }) => name);
}

async function openCodex(setup: SessionSetup): Promise<CliSession> {
  const { attempt, definition, environment, harness, schema } = setup;
  const { role } = attempt;
  const { inside, workspace } = environment;
  // A fixture can add to the harness.
  const { mcpServers, components } = listCodexComponents(workspace);
  const skills = components.filter(({ kind }) => kind === 'skill');
  const mocked = matchMocks(setup.mocks, mcpServers);
  const rules = [...listRules(definition, !!role), ...[...mocked.keys()].map((name) => ({ tool: `mcp__${name}` }))];
  const hasOverride = isFile(join(workspace, 'AGENTS.override.md'));
  const findUnsent = expectInstructions(workspace, [hasOverride ? 'AGENTS.override.md' : 'AGENTS.md']);
  await writeHomeFiles(environment, { '.codex/config.toml': stringify(buildUserConfig(setup)), 'tmp/.keep': '' });

  const approve = createApprover(rules, workspace);
  const session = startProcessSession<CodexEvent>(setup, {
    args: ['app-server'],
    // Codex makes no `apply_patch` command if its home is in the temporary folder.
    env: { TMPDIR: join(inside.home, 'tmp') },
    watch(event) {
      const answer = approve(event);
      if (answer) session.write(answer);
    },
  });
  function ask(method: string, params: object, isLast = (event: CodexEvent) => event.id === method) {
    session.write({ id: method, method, params });
    return session.readTo((event) => isLast(event) || (event.id === method && !!event.error));
  }

  const initialized = await ask('initialize', {
    clientInfo: { name: 'passbar', version: '1' },
    capabilities: { experimentalApi: true },
  });
  session.write({ method: 'initialized' });
  const started = await ask('thread/start', {
    cwd: inside.workspace,
    model: definition.model,
    baseInstructions: role?.instructions,
    ephemeral: true,
    // It then asks before every command. Its own sandbox cannot start inside another.
    approvalPolicy: 'untrusted',
    sandbox: 'danger-full-access',
    config: buildOverrides(rules, mcpServers, mocked),
  });
  const { result, error } = started.events.at(-1) ?? {};
  const threadId = result?.thread?.id ?? '';
  const before = [...initialized.events, ...started.events];
  const folders = [workspace, '.codex/'];
  const failed = mcpServers.filter(({ name }) => error?.message.includes('MCP') && error.message.includes(`${name}:`));
  const unloaded = !error
    ? listNotLoaded(before, folders)
    : failed.length > 0
      ? failed.map((server) => describeFailedServer(server, error.message))
      : [`Codex does not start (${error.message}).`];
  if (threadId && attempt.messages?.length)
    await ask('thread/inject_items', { threadId, items: attempt.messages.map(toHistoryItem) });

  async function send({ prompt, attachments = [] }: UserTurn): Promise<CliTurn> {
    // Other CLIs start a skill with a slash, and one case may run on several.
    const own = prompt.replace(/^\/(\S+)/, (whole, name) =>
      skills.some((skill) => skill.name === name) ? `$${name}` : whole,
    );
    const wanted = role?.schema ?? schema;
    const input = [
      ...attachments.map(({ mediaType, data }) => ({ type: 'image', url: `data:${mediaType};base64,${data}` })),
      { type: 'text', text: wanted ? `${own}\n\n${askForJson(wanted)}` : own },
    ];
    const isEnd = ({ method, params }: CodexEvent) => method === 'turn/completed' && params?.threadId === threadId;
    const stream: EventStream<CodexEvent> =
      threadId && unloaded.length === 0 ? await ask('turn/start', { threadId, input }, isEnd) : started;
    const { events } = stream;
    const reading = readCodexEvents(events, threadId, prompt);
    const { transcript } = reading;
    Object.assign(transcript, { model: result?.model, available_tools: listTools(definition) });

    const calls = setup.listCalls();
    const sent = JSON.stringify(calls[0]?.request?.messages.slice(-1 - skills.length) ?? []);
    const evidence = {
      namedSkills: skills
        .map(({ name }) => name)
        .filter((name) => own.includes(`$${name}`) && sent.includes(`<name>${name}</name>`)),
      chosenSkills: listReadSkills(skills, transcript.tool_calls),
      hookOutputs: listHookRuns(events).flatMap(({ entries }) => entries.map(({ text }) => text)),
    };
    const unsent = harness ? findUnsent(calls) : [];
    return {
      stream,
      ...reading,
      evidence,
      notLoaded: [...new Set([...unloaded, ...listNotLoaded(events, folders), ...unsent])],
    };
  }
  return { send, close: session.close };
}

export function launchCodex({ definition, context }: LaunchSetup): LaunchedCli {
  const keyVariable = definition.api_key_env ?? (readVariable(context, 'CODEX_API_KEY') && 'CODEX_API_KEY');
  return { access: findAccess('openai', { ...definition, api_key_env: keyVariable }, context), open: openCodex };
}
