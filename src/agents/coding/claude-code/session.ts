import type { ChatMessage } from '../../../core/agent.ts';
import type { SessionSetup } from '../cli.ts';
import type { EventStream } from '../launcher.ts';
import { startProcessSession } from '../process-session.ts';
import type { ClaudeCodeEvent } from './events.ts';

interface Command {
  args: string[];
  env: Record<string, string>;
  findNotLoaded(event: ClaudeCodeEvent): string[];
}

function toLine({ role, text, attachments = [] }: ChatMessage) {
  const files = attachments.map(({ mediaType, data }) => ({
    type: mediaType === 'application/pdf' ? 'document' : 'image',
    source: { type: 'base64', media_type: mediaType, data },
  }));
  // The CLI looks for a slash command in the last block.
  const content = role === 'user' && files.length === 0 ? text : [...files, { type: 'text', text }];
  return { type: role, message: { role, content } };
}

export function startSession(setup: SessionSetup, { args, env, findNotLoaded }: Command) {
  const { attempt } = setup;
  const { write, readTo, endInput, close } = startProcessSession<ClaudeCodeEvent>(setup, {
    args,
    env,
    watch(event) {
      // Nothing that follows could be graded, so no more is paid for it.
      if (findNotLoaded(event).length > 0) throw new Error('The harness did not load.');
    },
  });
  /** Messages that are sent together are joined into one turn, so each must wait for the result of the one before. */
  const readToResult = () => readTo(({ type }) => type === 'result');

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
      if (!attempt.multiTurn) endInput();
      const stream = await (attempt.multiTurn ? readToResult() : readTo(() => false));
      return { ...stream, events: [...before, ...stream.events] };
    },
    close,
  };
}
