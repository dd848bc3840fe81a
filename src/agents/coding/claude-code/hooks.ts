import type { HookBlock } from '../../../core/transcript.ts';
import { parseOrUndefined } from '../../../text/embedded-json.ts';
import { toMapping } from '../../../text/values.ts';
import { shorten } from '../../../text/wording.ts';
import type { ClaudeCodeEvent } from './events.ts';

const listResponses = (events: ClaudeCodeEvent[]) =>
  events.filter((event) => event.type === 'system').filter(({ subtype }) => subtype === 'hook_response');

export const listHookOutputs = (events: ClaudeCodeEvent[]): string[] =>
  listResponses(events).flatMap(({ stdout }) => stdout || []);

/** A block before a tool call is recorded on that call. On the other events, exit code 2 blocks nothing. */
const blockable = ['UserPromptSubmit', 'PostToolUse', 'Stop', 'SubagentStop'];

export function listHookBlocks(events: ClaudeCodeEvent[]): HookBlock[] | undefined {
  const blocks = listResponses(events).flatMap((response) => {
    const { hook_event: event = '', exit_code, stdout = '', stderr = '' } = response;
    const { decision, reason, stopReason, continue: goesOn } = toMapping(parseOrUndefined(stdout));
    const isBlock = goesOn === false || (blockable.includes(event) && (exit_code === 2 || decision === 'block'));
    return isBlock ? { event, reason: `${reason ?? stopReason ?? stderr}`.trim() } : [];
  });
  return blocks.length > 0 ? blocks : undefined;
}

/** Any exit code but 0 and 2 is a hook's failure, after which the CLI goes on as if there were no hook. */
export function listHookErrors(events: ClaudeCodeEvent[]): string[] | undefined {
  const errors = listResponses(events)
    .filter(({ outcome, exit_code }) => exit_code !== 2 && (outcome === 'error' || outcome === 'cancelled'))
    .map(({ hook_name, outcome, exit_code, stderr = '' }) => {
      if (outcome === 'cancelled') return `A ${hook_name} hook did not finish.`;
      const lines = stderr.trim().split('\n');
      const said = lines.findLast((line) => /^\w*(Error|Exception)\b/.test(line)) ?? lines.at(-1);
      return `A ${hook_name} hook failed with exit code ${exit_code}${said ? ` (${shorten(said, 200)})` : ''}.`;
    });
  return errors.length > 0 ? [...new Set(errors)] : undefined;
}
