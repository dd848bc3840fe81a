import type { HookBlock } from '../../../core/transcript.ts';
import { toMapping } from '../components/reader.ts';
import type { ClaudeCodeEvent, SystemEvent } from './events.ts';

const listResponses = (events: ClaudeCodeEvent[]) =>
  events.filter((event) => event.type === 'system').filter(({ subtype }) => subtype === 'hook_response');

export const listHookOutputs = (events: ClaudeCodeEvent[]): string[] =>
  listResponses(events).flatMap(({ stdout }) => stdout || []);

function readDecision({ stdout = '' }: SystemEvent): Record<string, unknown> {
  try {
    return toMapping(JSON.parse(stdout));
  } catch {
    return {};
  }
}

/** A block before a tool call is recorded on that call. On the other events, exit code 2 blocks nothing. */
const blockable = ['UserPromptSubmit', 'PostToolUse', 'Stop', 'SubagentStop'];

export function listHookBlocks(events: ClaudeCodeEvent[]): HookBlock[] | undefined {
  const blocks = listResponses(events).flatMap((response) => {
    const { hook_event: event = '', exit_code, stderr = '' } = response;
    const { decision, reason, stopReason, continue: goesOn } = readDecision(response);
    const isBlock = goesOn === false || (blockable.includes(event) && (exit_code === 2 || decision === 'block'));
    return isBlock ? { event, reason: `${reason ?? stopReason ?? stderr}`.trim() } : [];
  });
  return blocks.length > 0 ? blocks : undefined;
}

/**
 * Returns the line in which a shell, Node or Python says that it cannot run a script of the harness. Python and `sh`
 * then exit with code 2, which the CLI takes for a block.
 */
export function findMissingScript(
  { subtype, exit_code, stderr = '' }: SystemEvent,
  folders: string[],
): string | undefined {
  if (subtype !== 'hook_response' || !exit_code) return undefined;
  const cannotRun = (line: string) =>
    exit_code === 126 ||
    exit_code === 127 ||
    /Cannot find module|: (can't open file|cannot open|Can't open) /.test(line);
  return stderr.split('\n').find((line) => cannotRun(line) && folders.some((folder) => line.includes(folder)));
}
