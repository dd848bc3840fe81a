import XMLBuilder from 'fast-xml-builder';
import type { History } from '../../core/history.ts';
import { formatDate } from './night.ts';

export type Element = Record<string, unknown>;

export const element = (name: string, attributes: object, ...children: (Element | string)[]): Element => ({
  [name]: children.map((child) => (typeof child === 'string' ? { '#text': child } : child)),
  ':@': attributes,
});

/** A whole image, with the words that a screen reader says in its place. */
export function svg(attributes: object, label: string, children: Element[]): string {
  const root = { xmlns: 'http://www.w3.org/2000/svg', role: 'img', 'aria-label': label, ...attributes };
  const options = { preserveOrder: true, ignoreAttributes: false, attributeNamePrefix: '', suppressEmptyNode: true };
  return `${new XMLBuilder(options).build([element('svg', root, ...children)])}\n`;
}

const badgeStyles = {
  quiet: { words: 'at baseline', fill: '#1a7f37' },
  alert: { words: 'alert', fill: '#cf222e' },
  not_measured: { words: 'not measured', fill: '#9a6700' },
};

function drawBadgePart(x: number, words: string, fill: string) {
  const textLength = Math.round(words.length * 6.1);
  const width = textLength + 12;
  const elements = [
    element('rect', { x, width, height: 20, fill }),
    element('text', { x: x + 6, y: 14, fill: '#fff', textLength }, words),
  ];
  return { end: x + width, elements };
}

/** The badge carries its date, since a schedule that has stopped would otherwise stay green for ever. */
export function renderBadge({ nights }: History): string {
  const last = nights.at(-1);
  const { words, fill } = badgeStyles[last?.status ?? 'not_measured'];
  const message = `${words}${last ? `, ${formatDate(last.at)}` : ''}${last?.scripted ? ' (scripted)' : ''}`;
  const left = drawBadgePart(0, 'passbar', '#555');
  const right = drawBadgePart(left.end, message, fill);
  const frame = { width: right.end, height: 20, 'font-family': 'Verdana, DejaVu Sans, sans-serif', 'font-size': 11 };
  return svg(frame, `passbar: ${message}`, [...left.elements, ...right.elements]);
}
