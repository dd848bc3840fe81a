import { PassThrough } from 'node:stream';
import type { ChatMessage } from '../../../core/agent.ts';
import type { SessionSetup } from '../cli.ts';
import { type EventStream, streamEvents } from '../launcher.ts';
import type { ClaudeCodeEvent } from './events.ts';

interface Command {
  args: string[];
  env: Record<string, string>;
  findNotLoaded(event: ClaudeCodeEvent): string[];
}

/** How long the CLI may take to run its last hooks and exit, once the conversation is over. */
const exitMs = 10_000;

function toLine({ role, text, attachments = [] }: ChatMessage) {
  const files = attachments.map(({ mediaType, data }) => ({
    type: mediaType === 'application/pdf' ? 'document' : 'image',
    source: { type: 'base64', media_type: mediaType, data },
  }));
  // The CLI looks for a slash command in the last block.
  const content = role === 'user' && files.length === 0 ? text : [...files, { type: 'text', text }];
  return { type: role, message: { role, content } };
}

/** Runs one process for all turns of an attempt, so that its MCP servers keep their state. */
export function startSession({ attempt, environment }: SessionSetup, { args, env, findNotLoaded }: Command) {
  const input = new PassThrough();
  const write = (line: object) => input.write(`${JSON.stringify(line)}\n`);
  const tooSlow = new AbortController();
  const signal = AbortSignal.any([attempt.signal, tooSlow.signal]);
  const unread: ClaudeCodeEvent[] = [];
  let onResult = () => {};

  const ended = streamEvents<ClaudeCodeEvent>(environment, args, { env, input, signal }, (events) => {
    const event = events.at(-1) as ClaudeCodeEvent;
    unread.push(event);
    if (event.type === 'result') onResult();
    // Nothing that follows could be graded, so no more is paid for it.
    if (findNotLoaded(event).length > 0) throw new Error('The harness did not load.');
  });

  /** Messages that are sent together are joined into one turn, so each must wait for the result of the one before. */
  async function readToResult(): Promise<EventStream<ClaudeCodeEvent>> {
    const findEnd = () => unread.findIndex(({ type }) => type === 'result') + 1;
    const result = new Promise<void>((resolve) => {
      onResult = resolve;
    });
    const ending = findEnd() ? undefined : await Promise.race([result, ended]);
    return { ...ending, events: unread.splice(0, findEnd() || unread.length) };
  }

  write({ type: 'control_request', request_id: 'settings', request: { subtype: 'get_settings' } });
  const earlier = [...(attempt.messages ?? [])];

  return {
    async send(message: ChatMessage): Promise<EventStream<ClaudeCodeEvent>> {
      const before: ClaudeCodeEvent[] = [];
      for (const one of earlier.splice(0)) {
        write({ ...toLine(one), shouldQuery: false });
        if (one.role === 'user') before.push(...(await readToResult()).events.filter(({ type }) => type !== 'result'));
      }
      write(toLine(message));
      if (!attempt.multiTurn) input.end();
      const stream = attempt.multiTurn ? await readToResult() : { ...(await ended), events: unread };
      return { ...stream, events: [...before, ...stream.events] };
    },
    async close() {
      input.end();
      const timer = setTimeout(() => tooSlow.abort(), exitMs);
      await ended;
      clearTimeout(timer);
    },
  };
}
