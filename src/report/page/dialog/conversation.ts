import type { CheckResult } from '../../../core/attempt.ts';
import { type AttachmentInfo, type Transcript, totalTokens } from '../../../core/transcript.ts';
import { type Exchange, listEarlierMessages, listReplyTexts, splitTurns } from '../../../core/turns.ts';
import { count, duration } from '../../../text/figures.ts';
import { readAttachmentUrl } from '../data.ts';
import { badge, type Child, disclosure, h } from '../dom.ts';
import { renderChecks, renderJson, renderToolCall } from './parts.ts';

/** A PDF can contain scripts and links, so the page never opens one. It only offers to save it. */
function renderAttachment({ name, file, digest }: AttachmentInfo): HTMLElement {
  const url = readAttachmentUrl(digest);
  const isImage = url?.startsWith('data:image/');
  const download = `${name.replace(/\.pdf$/i, '')}.pdf`;
  const action = url
    ? !isImage && [' · ', h('a', { href: url, download }, 'Save the PDF')]
    : ' · not in this page: it has changed, is gone or is too large';
  const image = isImage && h('img', { src: url, alt: `The attachment ${name}` });
  return h('figure', 'attachment', image, h('figcaption', '', `Attached ${file}`, action));
}

const renderMessage = (role: string, speaker: string, ...content: Child[]) =>
  h('div', `message ${role}`, h('p', 'facts', speaker), content);

const renderText = (text: string) => h('div', 'said', text);

function renderReply(reply: Transcript): HTMLElement {
  const remarks = listReplyTexts(reply).filter((text) => text !== reply.answer);
  const calls = reply.tool_calls.map(renderToolCall);
  return renderMessage('assistant', 'Agent', remarks.map(renderText), calls, renderText(reply.answer || '(no answer)'));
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
