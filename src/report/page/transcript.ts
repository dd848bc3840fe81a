import type { Attempt, CheckResult, Grade, JournalEntry } from '../../core/attempt.ts';
import type { ToolCall, Transcript } from '../../core/transcript.ts';
import { listReplyTexts, splitTurns } from '../../core/turns.ts';
import { count, dollars, duration } from '../../text/figures.ts';
import { describeFailure, excerptAnswer } from '../evidence.ts';
import { badge, type Child, h } from './dom.ts';

const json = (value: unknown) => JSON.stringify(value, null, 2);
const part = (title: string, content: Child): Child => content && [h('h4', '', title), content];
const folded = (title: string, content: Child): Child => h('details', '', h('summary', '', title), content);

function checkList(checks: CheckResult[]): Child {
  const item = ({ criterion, pass, reason }: CheckResult) =>
    h(
      'li',
      '',
      h('b', pass ? 'good' : 'bad', pass ? '✓' : '✕'),
      h('div', '', criterion, reason && h('p', 'quiet', reason)),
    );
  return checks.length > 0 && h('ul', 'checks', checks.map(item));
}

function gradeView({ checks, judgement }: Grade): Child {
  return [
    part('Checks', checkList(checks)),
    judgement &&
      part(`Judge: score ${judgement.score.toFixed(2)}${judgement.model ? `, by ${judgement.model}` : ''}`, [
        checkList(judgement.items),
        judgement.cut && h('p', 'quiet', judgement.cut),
      ]),
  ];
}

function toolCall({ name, arguments: input, result, error, duration_ms, subagent }: ToolCall): Child {
  const summary = h(
    'summary',
    '',
    h('code', '', subagent ? `${subagent} › ${name}` : name),
    h('span', 'arguments', JSON.stringify(input)),
    error && badge({ text: error.replace('_', ' '), tone: 'bad' }),
    duration_ms !== undefined && h('small', '', duration(duration_ms)),
  );
  return h('details', 'call', summary, h('pre', '', json(input)), result && h('pre', '', result));
}

function patchView(patch: string): Child {
  const kinds: Record<string, string> = { '+': 'added', '-': 'deleted', '@': 'quiet' };
  const lines = patch.split('\n').map((line) => h('span', kinds[line.charAt(0)], `${line}\n`));
  return h('pre', 'patch', lines);
}

function conversationView(transcript: Transcript, failed: number | undefined): Child {
  const said = (who: string, text: string) => [h('p', 'quiet', who), h('pre', '', text || '(no answer)')];
  const turns = splitTurns(transcript).map(({ sent, reply }, index) =>
    h(
      'details',
      { open: index + 1 === failed },
      h('summary', '', `Turn ${index + 1} `, index + 1 === failed && badge({ text: 'failed', tone: 'bad' })),
      said(sent.simulated ? 'Simulated user' : 'User', sent.prompt),
      sent.attachments?.map(({ file }) => h('p', 'quiet', `Attached: ${file}`)),
      reply.tool_calls.map(toolCall),
      said('Agent', listReplyTexts(reply).join('\n')),
    ),
  );
  return part('Conversation', turns.length > 0 && turns);
}

function transcriptView({ output, tool_calls, diff, messages, state }: Transcript): Child {
  const conversation = messages.map(({ role, text }) => part(role, h('pre', '', text)));
  return [
    part('Structured output', output !== undefined && h('pre', '', json(output))),
    part(count(tool_calls.length, 'tool call'), tool_calls.length > 0 && tool_calls.map(toolCall)),
    part('Diff', diff?.patch && patchView(diff.patch)),
    messages.length > 0 && folded(count(messages.length, 'message'), conversation),
    state !== undefined && folded('End state', h('pre', '', json(state))),
  ];
}

/** All that is known of one attempt. Without its journal entry, that is what the report holds. */
export function attemptView(attempt: Attempt, entry: JournalEntry | undefined): HTMLElement {
  const { number, outcome, error, model, tokens, usd, duration_ms, reused } = attempt;
  const cost = usd === null ? 'cost unknown' : dollars(usd);
  const facts = [`Attempt ${number}`, model, count(tokens, 'token'), cost, duration(duration_ms), reused && 'reused'];
  const { transcript, grade } = entry ?? {};
  return h(
    'div',
    '',
    h('p', 'quiet', facts.filter(Boolean).join(' · ')),
    outcome === 'pass' && h('p', 'note good', 'Passed'),
    outcome === 'fail' && h('p', 'note bad', `Failed: ${describeFailure(attempt)}`),
    outcome === 'error' && h('p', 'note warn', `Error (${error}): ${attempt.reason}`),
    part('Answer', h('pre', '', (transcript ?? attempt).answer || '(no answer)')),
    transcript && conversationView(transcript, attempt.failed_turn?.number),
    !transcript && attempt.failed_turn && h('pre', '', excerptAnswer(attempt, 2000)),
    grade && gradeView(grade),
    transcript && transcriptView(transcript),
    !transcript && outcome !== 'error' && h('p', 'quiet', 'The full transcript is not in this page; see the journal.'),
  );
}
