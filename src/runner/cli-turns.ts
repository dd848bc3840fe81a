import { isDeepStrictEqual } from 'node:util';
import { AttemptError, RunStopped } from '../core/errors.ts';
import type { Transcript } from '../core/transcript.ts';
import type { CallLog, WireCall } from '../models/gateway/calls.ts';
import type { SeenRequest } from '../models/wire/wire.ts';
import type { Turn } from './observe.ts';
import { blameProvider, blameSilence, countCost } from './observe.ts';

// A coding CLI's events say what it did. The gateway says what that cost, keeps its limits, and sees its provider fail.

export interface CliLimits {
  max_turns?: number;
  max_usd?: number;
}

/** A subagent starts from another message, and has other tools. Compaction changes the first of these, and a slow MCP server the second. */
function isSameAgent(one: SeenRequest, other: SeenRequest): boolean {
  const listTools = ({ tools = [] }: SeenRequest) => tools.map(({ name }) => name);
  return isDeepStrictEqual(one.messages[0], other.messages[0]) || isDeepStrictEqual(listTools(one), listTools(other));
}

/** A request with no tools is a chore of the CLI, such as writing a title. */
const findMainCall = (calls: WireCall[]) => calls.find(({ request }) => request?.tools?.length);

/** Counts the replies that the main agent has had, if `next` is its request. */
function countTurns(calls: WireCall[], next: SeenRequest): number {
  const main = findMainCall(calls)?.request;
  if (!main || !isSameAgent(main, next)) return 0;
  return calls.filter(({ request, failure }) => request && !failure && isSameAgent(main, request)).length;
}

/** A CLI may pass off a reply that was cut or refused as a whole one. */
function findCutShort(calls: WireCall[]): string | undefined {
  const main = findMainCall(calls)?.request ?? calls[0]?.request;
  const reason = calls.findLast(({ request }) => main && request && isSameAgent(main, request))?.reply?.stopReason;
  return reason === 'max_tokens' || reason === 'refusal' ? reason : undefined;
}

/** Watches one attempt. */
export function watchCliTurns({ max_turns = Infinity, max_usd = Infinity }: CliLimits) {
  let reached: string | undefined;
  let spentEarlier = 0;

  const findLimit: CallLog['findLimit'] = (calls, next) => {
    const spent = calls.reduce((sum, { cost }) => sum + (cost?.usd ?? 0), spentEarlier);
    if (spent > max_usd) reached ??= 'max_usd';
    if (countTurns(calls, next) >= max_turns) reached ??= 'max_turns';
    return reached;
  };

  /** Returns a turn that can be graded, and throws the error of any other. */
  function finish(reported: Turn): Transcript {
    // Other requests are probes, which a CLI can do without.
    const calls = reported.calls.filter(({ request }) => request);
    const { reply, request } = findMainCall(calls) ?? calls.at(-1) ?? {};
    const transcript: Transcript = {
      ...reported.transcript,
      ...countCost(reported.transcript, calls),
      model: reported.transcript.model ?? reply?.model ?? request?.model,
      model_calls: calls.length,
      cut_short: reported.transcript.cut_short ?? findCutShort(calls),
    };
    const turn = { ...reported, calls, transcript };
    const { thrown } = turn;
    if (thrown !== undefined && !(thrown instanceof AttemptError || thrown instanceof RunStopped)) throw thrown;
    if (transcript.usd === null && max_usd < Infinity) {
      const problem = `The price of ${transcript.model} is unknown, so the \`max_usd\` of ${turn.agent} cannot be kept`;
      throw new RunStopped('budget', { problem, fix: 'Add it under `prices`.' });
    }
    spentEarlier += transcript.usd ?? 0;
    if (thrown === undefined && spentEarlier > max_usd) reached ??= 'max_usd';
    if (!transcript.not_loaded) {
      if (reached) return { ...transcript, cut_short: reached };
      const error = blameProvider(turn) ?? blameSilence(turn);
      if (error) throw error;
      // A CLI may call a cut or refused reply its own failure.
      if (transcript.cut_short && !turn.isTimedOut && thrown instanceof AttemptError) return transcript;
    }
    if (thrown === undefined) return transcript;
    throw thrown instanceof AttemptError ? Object.assign(thrown, { transcript }) : thrown;
  }
  return { findLimit, finish };
}
