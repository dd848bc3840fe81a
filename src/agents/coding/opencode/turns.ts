import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ChatMessage, UserTurn } from '../../../core/agent.ts';
import { AttemptError } from '../../../core/errors.ts';
import { describeExit } from '../../../system/process.ts';
import type { SessionSetup } from '../cli.ts';
import { saveAttachments } from '../home-files.ts';
import type { CallOptions, CliEnvironment } from '../launcher.ts';
import { getProvider } from './settings.ts';

const sessionID = 'ses_earlier';

/** Returns a message as `opencode export` would. OpenCode sorts by id, so these ids come before any that it makes. */
function toExported({ role, text }: ChatMessage, index: number, model: string, cwd: string) {
  const toId = (prefix: string, position: number) => `${prefix}_${String(position).padStart(12, '0')}`;
  const providerID = getProvider(model);
  const ids = { providerID, modelID: model.slice(providerID.length + 1) };
  const tokens = { input: 0, output: 0, reasoning: 0, cache: { read: 0, write: 0 } };
  const reply = {
    ...ids,
    parentID: toId('msg', index),
    mode: 'build',
    path: { cwd, root: cwd },
    cost: 0,
    tokens,
    finish: 'stop',
  };
  const id = toId('msg', index + 1);
  const time = { created: index + 1, completed: index + 1 };
  return {
    info: { id, sessionID, role, time, agent: 'build', ...(role === 'user' ? { model: ids } : reply) },
    parts: [{ id: toId('prt', index + 1), sessionID, messageID: id, type: 'text', text }],
  };
}

/** Makes a session of the case's earlier messages, and returns its id. */
export async function importMessages(
  earlier: ChatMessage[],
  { environment, model, options }: { environment: CliEnvironment; model: string; options: CallOptions },
): Promise<string | undefined> {
  if (earlier.length === 0) return undefined;
  const { workspace: directory, home } = environment.inside;
  const time = { created: 1, updated: 1 };
  const info = { id: sessionID, slug: 'eval', projectID: 'global', directory, title: 'eval', version: '1', time };
  const messages = earlier.map((message, index) => toExported(message, index, model, directory));
  await writeFile(join(environment.home, '.messages.json'), JSON.stringify({ info, messages }));
  const result = await environment.call(['import', '--pure', join(home, '.messages.json')], options);
  if (result.code === 0) return sessionID;
  throw new AttemptError('agent', `The earlier messages cannot be imported: ${describeExit('opencode', result)}`);
}

/** Returns the flags and the text for one turn. `opencode run` would send a slash command to the model as plain text. */
export async function prepareTurn({ prompt, attachments = [] }: UserTurn, setup: SessionSetup, session?: string) {
  const { environment, harness } = setup;
  const [, name, rest = ''] = /^\/(\S+)\s*(.*)$/s.exec(prompt) ?? [];
  const slashCommand = harness?.components.find((one) => one.kind !== 'subagent' && one.name === name)?.name;
  if (slashCommand && attachments.length > 0) {
    throw new AttemptError('agent', 'OpenCode drops the attachments of a slash command. Send them in another turn.');
  }
  const flags = [...(session ? ['--session', session] : []), ...(slashCommand ? ['--command', slashCommand] : [])];
  for (const file of await saveAttachments(environment, attachments)) flags.push('--file', file);
  return { flags, text: slashCommand ? rest : prompt, slashCommand };
}
