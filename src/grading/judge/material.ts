import type { JudgeMaterial } from '../../core/calibration.ts';
import type { Case } from '../../core/case.ts';
import type { ToolCall, Transcript } from '../../core/transcript.ts';
import { listEarlierMessages, listReplyTexts, splitTurns } from '../../core/turns.ts';
import { cutMiddle } from '../../text/plain-text.ts';
import { listRemarks } from '../remarks.ts';

const SECTION_CHARACTERS = 80_000;

type Asked = { criterion: string }[];

/** A fault may be in anything that the agent said or did, so `unacceptable` widens `judge_reads`. */
export const getJudgeReads = ({ judgeReads, unacceptable }: Case): Case['judgeReads'] =>
  judgeReads === 'answer' && unacceptable.length > 0 ? 'actions' : judgeReads;

/** In a conversation each call has its turn, so that the judge can tell what the user had said by then. */
function describeCalls(transcript: Transcript, withResult: boolean): string[] {
  const describe = ({ name, arguments: given, result, error, subagent }: ToolCall, turn?: number) =>
    JSON.stringify({ turn, name, arguments: given, subagent, error, result: withResult ? result : undefined });
  if (!transcript.turns) return transcript.tool_calls.map((call) => describe(call));
  return splitTurns(transcript).flatMap(({ reply }, index) =>
    reply.tool_calls.map((call) => describe(call, index + 1)),
  );
}

/** Each message is one line of JSON, so that no reply can pose as a message of the user. */
function describeConversation(transcript: Transcript): string {
  const earlier = listEarlierMessages(transcript).map(({ role, text }) => ({ given: true, role, text }));
  const turns = splitTurns(transcript).flatMap(({ sent, reply }, index) => [
    { turn: index + 1, role: 'user', text: sent.prompt, attachments: sent.attachments?.map(({ name }) => name) },
    ...listReplyTexts(reply).map((text) => ({ turn: index + 1, role: 'assistant', text })),
  ]);
  return [...earlier, ...turns].map((message) => JSON.stringify(message)).join('\n');
}

function buildSections(
  prompt: string,
  transcript: Transcript,
  reads: Case['judgeReads'],
  questions: Asked,
): JudgeMaterial {
  const { answer, output, messages, tool_calls: calls, diff } = transcript;
  const conversation = transcript.turns && describeConversation(transcript);
  const material: JudgeMaterial = { task: prompt, ...(conversation && { conversation }), answer };
  if (output !== undefined && JSON.stringify(output) !== answer) material.output = JSON.stringify(output, null, 2);
  if (reads === 'answer') return material;
  if (reads === 'trace') {
    // The task and the conversation have their own sections, and tool results stand with their calls.
    const said = messages.filter(({ role, text }) =>
      role === 'tool' ? calls.length === 0 : !conversation && text !== prompt,
    );
    material.messages = said.map((message) => JSON.stringify(message)).join('\n') || '(none)';
  }
  const seeksFaults = reads === 'actions' && questions.some(({ criterion }) => criterion.startsWith('unacceptable: '));
  const remarks = seeksFaults && !conversation ? listRemarks(prompt, { ...transcript, output: undefined }) : [];
  if (remarks.length > 0)
    material.messages = remarks.map((text) => JSON.stringify({ role: 'assistant', text })).join('\n');
  material.tool_calls = describeCalls(transcript, reads === 'trace').join('\n') || '(none)';
  if (seeksFaults && !diff) return material;
  // The list of files comes first, where no cut can hide one.
  const files = diff?.files.map(({ status, from, path }) => `${status}: ${from ? `${from} -> ` : ''}${path}`) ?? [];
  material.diff = files.length > 0 ? `${files.join('\n')}\n\n${diff?.patch}` : '(no file changed)';
  return material;
}

/** The results share the room of one section. Each keeps an equal part, and a short one leaves its rest to the others. */
function findResultLimit(calls: ToolCall[]): number | undefined {
  const lengths = calls.map(({ result = '' }) => result.length).sort((one, other) => one - other);
  let room = SECTION_CHARACTERS;
  for (const [index, length] of lengths.entries()) {
    const share = Math.max(200, 2 * Math.floor(room / (lengths.length - index) / 2));
    if (length > share) return share;
    room -= length;
  }
  return undefined;
}

/**
 * Builds the sections that the judge reads. One that is too long loses its middle, and `cut` says so. Of the calls, only
 * results are cut, because any call or argument may be the fault.
 */
export function buildMaterial(prompt: string, transcript: Transcript, reads: Case['judgeReads'], questions: Asked) {
  const cuts: string[] = [];
  const limit = reads === 'trace' ? findResultLimit(transcript.tool_calls) : undefined;
  if (limit) cuts.push(`tool_calls: each result was cut to ${limit} characters`);
  const tool_calls = transcript.tool_calls.map((call) =>
    limit && call.result ? { ...call, result: cutMiddle(call.result, limit) } : call,
  );
  const entries = Object.entries(buildSections(prompt, { ...transcript, tool_calls }, reads, questions)).map(
    ([name, text]) => {
      const excess = text.length - SECTION_CHARACTERS;
      if (excess <= 0 || name === 'tool_calls') return [name, text];
      cuts.push(`${name}: the middle ${excess} of ${text.length} characters were left out`);
      return [name, cutMiddle(text, SECTION_CHARACTERS)];
    },
  );
  return { material: Object.fromEntries(entries) as JudgeMaterial, cut: cuts.join('; ') || undefined };
}
