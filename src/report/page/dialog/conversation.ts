import type { CheckResult } from '../../../core/attempt.ts';
import type { AttachmentInfo, ToolCall, Transcript } from '../../../core/transcript.ts';
import { totalTokens } from '../../../core/transcript.ts';
import type { Exchange } from '../../../core/turns.ts';
import { listEarlierMessages, listSteps, splitTurns } from '../../../core/turns.ts';
import { count, duration } from '../../../text/figures.ts';
import { outcomeLooks } from '../attempts.ts';
import { readAttachmentUrl } from '../data.ts';
import type { Child } from '../dom.ts';
import { badge, disclosure, h, isEmpty } from '../dom.ts';

export const renderJson = (value: unknown): HTMLElement => h('pre', '', JSON.stringify(value, null, 2));

/** Renders a part of an attempt under its heading, unless it is empty. */
export const renderPart = (title: Child, content: Child): Child => !isEmpty(content) && [h('h4', '', title), content];

export function renderChecks(checks: CheckResult[]): Child {
  const items = checks.map(({ criterion, pass, reason }) => {
    const { sign, tone, word } = outcomeLooks[pass ? 'pass' : 'fail'];
    const mark = h('b', { className: tone, role: 'img', ariaLabel: word }, sign);
    return h('li', '', mark, h('div', '', criterion, reason && h('p', 'quiet', reason)));
  });
  return items.length > 0 && h('ul', 'checks', items);
}

/** A call that ended in an error is open, because its message is usually what the reader wants. */
function renderToolCall(call: ToolCall): HTMLElement {
  const { name, result, error, denied_by, duration_ms, subagent } = call;
  const summary = h(
    'summary',
    '',
    h('code', '', subagent ? `${subagent} › ${name}` : name),
    h('span', 'arguments', JSON.stringify(call.arguments)?.slice(0, 200)),
    error && badge({ text: `${error.replace('_', ' ')}${denied_by ? ` by ${denied_by}` : ''}`, tone: 'bad' }),
    duration_ms !== undefined && h('small', '', duration(duration_ms)),
  );
  return h(
    'details',
    { className: 'call', open: error !== undefined },
    summary,
    call.arguments !== undefined && [h('p', 'facts', 'Arguments'), renderJson(call.arguments)],
    result && [h('p', 'facts', error ? 'Error' : 'Result'), h('pre', '', result)],
  );
}

function renderImage(src: string, name: string): HTMLElement {
  const onclick = () => {
    button.ariaPressed = String(button.ariaPressed !== 'true');
  };
  const image = h('img', { src, alt: `The attachment ${name}` });
  const button = h('button', { title: 'Enlarge', ariaPressed: 'false', onclick }, image);
  return button;
}

/** A PDF can contain scripts and links, so the page never opens one. It only offers to save it. */
function renderAttachment({ name, file, digest }: AttachmentInfo): HTMLElement {
  const url = readAttachmentUrl(digest);
  const isImage = url?.startsWith('data:image/');
  const download = `${name.replace(/\.pdf$/i, '')}.pdf`;
  const action = url
    ? !isImage && [' · ', h('a', { href: url, download }, 'Save the PDF')]
    : ' · not in this page: it has changed, is gone or is too large';
  const image = url && isImage && renderImage(url, name);
  return h('figure', 'attachment', image, h('figcaption', '', `Attached ${file}`, action));
}

const renderMessage = (role: string, speaker: string, ...content: Child[]) =>
  h('div', `message ${role}`, h('p', 'facts', speaker), content);

const renderText = (text: string) => h('div', 'said', text);

/** Renders what the agent said and called before its answer, in order. */
export function renderSteps(reply: Transcript): Child {
  const steps = listSteps(reply);
  if (reply.answer || reply.output !== undefined) steps.pop();
  return steps.map((step) => (typeof step === 'string' ? renderText(step) : renderToolCall(step)));
}

function renderReply(reply: Transcript): HTMLElement {
  const texts = [...new Set([reply.answer, JSON.stringify(reply.output) ?? ''])].filter(Boolean);
  return renderMessage(
    'assistant',
    'Agent',
    renderSteps(reply),
    (texts.length > 0 ? texts : ['(no answer)']).map(renderText),
  );
}

function renderTurn({ sent, reply }: Exchange, number: number, checks: CheckResult[], failed: boolean): HTMLElement {
  const spend = h('small', '', `${count(totalTokens(reply.usage), 'token')} · ${duration(sent.duration_ms)}`);
  const speaker = sent.simulated ? 'Simulated user' : 'User';
  return h(
    'li',
    failed ? 'turn failed' : 'turn',
    h('h5', '', `Turn ${number} `, failed && badge({ text: 'failed', tone: 'bad' }), ' ', spend),
    renderMessage('user', speaker, renderText(sent.prompt), sent.attachments?.map(renderAttachment)),
    renderReply(reply),
    renderChecks(checks.filter(({ turn }) => turn === number)),
    reply.state !== undefined && disclosure('State after this turn', renderJson(reply.state)),
  );
}

/** Renders every turn, with the results that are about it. */
export function renderConversation(transcript: Transcript, checks: CheckResult[], failedTurn?: number): Child {
  const earlier = listEarlierMessages(transcript).map(({ role, text }) =>
    renderMessage(role, role === 'user' ? 'User' : 'Agent', renderText(text)),
  );
  const turns = splitTurns(transcript).map((exchange, index) =>
    renderTurn(exchange, index + 1, checks, index + 1 === failedTurn),
  );
  return [
    earlier.length > 0 && disclosure(`${count(earlier.length, 'earlier message')} from the case`, earlier),
    h('ol', 'turns', turns),
  ];
}
