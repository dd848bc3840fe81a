import type { Attempt } from '../../../core/attempt.ts';
import { isCounted } from '../../../core/attempt.ts';
import type { JudgeMaterial } from '../../../core/calibration.ts';
import { labelComponent } from '../../../core/components.ts';
import type { Transcript } from '../../../core/transcript.ts';
import { buildMaterial } from '../../../grading/judge/material.ts';
import { count, dollars, duration } from '../../../text/figures.ts';
import { describeFailure } from '../../evidence.ts';
import { outcomeLooks } from '../attempts.ts';
import { missing, report } from '../data.ts';
import type { Child } from '../dom.ts';
import { badge, bullets, disclosure, factLine, fill, h, jumpTo, renderPatch } from '../dom.ts';
import type { PageEntry } from '../html.ts';
import { renderChecks, renderConversation, renderJson, renderPart, renderSteps } from './conversation.ts';

const scopes = {
  answer: 'but no tool calls',
  actions: 'and also the diff and the tool calls, without their results',
  trace: 'and also the diff, every message, and the tool calls with their results',
};

const renderMaterial = (material: JudgeMaterial): Child =>
  Object.entries(material).map(([name, text]) => [h('p', 'facts', name.replace('_', ' ')), h('pre', '', text)]);

/** Shows the judge's answers and what it read. That text is built by the same function as the judge's own. */
function renderJudgement({ prompt, transcript, grade, material }: PageEntry): Child {
  if (!grade?.judgement) return undefined;
  const { score, model, items, reads, cut } = grade.judgement;
  const exchange = transcript?.turns ? 'the conversation' : 'the prompt and the answer';
  const content = h('div');
  const seen = reads && transcript && disclosure('What the judge saw', content);
  // It repeats the transcript, so it is drawn only on request, and a search does not lead into it.
  seen?.addEventListener('toggle', () => {
    if (reads && transcript)
      fill(content, renderMaterial(material ?? buildMaterial(prompt, transcript, reads, items).material));
  });
  return renderPart(`Judge: score ${score.toFixed(2)}${model ? `, by ${model}` : ''}`, [
    renderChecks(items),
    h(
      'p',
      'facts',
      reads ? `The judge read ${exchange}, ${scopes[reads]}.` : 'This journal does not record what the judge read.',
    ),
    cut && h('p', 'facts', `It was cut for the judge: ${cut}.`),
    seen,
  ]);
}

const errorSources = { agent: 'the agent', judge: 'the judge', user: 'the simulated user', api: 'the API' };

function describeError(attempt: Attempt): string {
  const { error = 'agent', stage } = attempt;
  const source = stage === 'checks' && error !== 'api' ? 'a check' : errorSources[error];
  const counts = isCounted(attempt) && !report.errors_not_counted;
  const effect = counts ? 'It counts as an attempt that did not pass.' : 'This attempt is not counted.';
  return `Error in ${source}${stage && error === 'api' ? ', during grading' : ''}. ${effect}`;
}

function renderOutcome(attempt: Attempt, failedTurn: HTMLElement | null): HTMLElement {
  const { outcome, failed_turn: turn } = attempt;
  const failed = `Failed${turn ? ` in turn ${turn.number} of ${turn.of}` : ''}`;
  const title = outcome === 'error' ? describeError(attempt) : outcome === 'fail' ? failed : 'Passed';
  const reason = describeFailure(attempt);
  const link = failedTurn && h('button', { className: 'link', onclick: () => jumpTo(failedTurn) }, 'Go to the turn');
  return h(
    'div',
    `outcome ${outcomeLooks[outcome].tone}`,
    h('strong', '', title),
    ' ',
    link,
    reason && h('p', '', reason),
  );
}

const renderAnswer = (answer: string) => renderPart('Answer', h('pre', 'answer', answer || '(no answer)'));

function renderWork(transcript: Transcript): Child {
  const { answer, output, tool_calls: calls } = transcript;
  return [
    renderPart(calls.length > 0 ? count(calls.length, 'tool call') : 'Before the answer', renderSteps(transcript)),
    renderAnswer(answer),
    renderPart('Structured output', output !== undefined && JSON.stringify(output) !== answer && renderJson(output)),
  ];
}

function renderDetails({ diff, used = [], hook_blocks = [], messages, state, turns }: Transcript): Child {
  const said = messages.map(({ role, text }) => [h('p', 'facts', role), h('pre', '', text)]);
  return [
    renderPart('Diff', diff?.patch && renderPatch(diff.patch.split('\n'))),
    renderPart('Used', bullets([...new Set(used.map(labelComponent))])),
    renderPart('Blocked by a hook', bullets(hook_blocks.map(({ event, reason }) => `${event}: ${reason}`))),
    state !== undefined && !turns?.at(-1)?.state && disclosure('End state', renderJson(state)),
    said.length > 0 && disclosure(`All ${count(said.length, 'message')}`, said),
  ];
}

function renderEntry(entry: PageEntry, promptsDiffer: boolean): Child {
  const { prompt, attempt, transcript, grade } = entry;
  const differs = promptsDiffer && [' ', badge({ text: 'the prompt differs', tone: 'warn' })];
  const results = [...(grade?.checks ?? []), ...(grade?.judgement?.items ?? [])];
  return [
    transcript?.turns
      ? renderPart(['Conversation', differs], renderConversation(transcript, results, attempt.failed_turn?.number))
      : [renderPart(['Prompt', differs], h('pre', 'prompt', prompt)), transcript && renderWork(transcript)],
    renderPart('Checks', renderChecks(grade?.checks ?? [])),
    renderJudgement(entry),
    transcript && renderDetails(transcript),
  ];
}

/** Shows what the report itself has of an attempt. */
function renderWithoutEntry({ answer, failed_turn: turn, tools = {} }: Attempt): Child {
  const calls = Object.entries(tools).map(([name, use]) => [`${name}: ${count(use.calls, 'call')}`]);
  const lack = 'The prompt, the tool calls and the grading of this attempt are missing, and a long answer is cut.';
  return [
    turn && renderPart(`Turn ${turn.number}`, h('pre', '', `User: ${turn.prompt}\nAgent: ${turn.reply}`)),
    renderPart('Tools', bullets(calls)),
    renderAnswer(answer),
    h('p', 'notice', lack, ' ', missing),
  ];
}

/** Shows all that is known of one attempt. */
export function renderAttempt(attempt: Attempt, entry: PageEntry | undefined, promptsDiffer: boolean): Child {
  const { number, model, tokens, usd, duration_ms, reused } = attempt;
  const body = h('div', '', entry ? renderEntry(entry, promptsDiffer) : renderWithoutEntry(attempt));
  const cost = usd === null ? 'cost unknown' : dollars(usd);
  return [
    factLine(`Attempt ${number}`, model, count(tokens, 'token'), cost, duration(duration_ms), reused && 'reused'),
    renderOutcome(attempt, body.querySelector('.turn.failed')),
    body,
  ];
}
