import { readableText } from '../../text/plain-text.ts';
import type { ResultLabel } from '../results.ts';

export type Child = Node | string | false | null | undefined | Child[];

/** A part of the page with a heading. It is left out, also from the navigation, if it has no content. */
export interface Section {
  title: string;
  content: Child;
}

const flatten = (child: Child): (Node | string)[] =>
  Array.isArray(child) ? child.flatMap(flatten) : child ? [child] : [];

export const isEmpty = (child: Child): boolean => flatten(child).length === 0;

/** Replaces an element's content. Strings become text nodes and are never parsed, so a model's text stays text. */
export function fill<T extends Element>(element: T, ...children: Child[]): T {
  element.replaceChildren();
  for (const child of flatten(children)) element.append(typeof child === 'string' ? readableText(child) : child);
  return element;
}

/** Creates an element. A string in place of the properties is its class. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> | string = '',
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (properties) Object.assign(element, typeof properties === 'string' ? { className: properties } : properties);
  return fill(element, children);
}

/** Renders a sentence in which backticks mark code. */
export const prose = (text: string): Child =>
  text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? h('code', '', part) : part));

export const badge = ({ text, tone }: ResultLabel): HTMLElement => h('span', `badge ${tone}`, text);

export function bullets(items: Child[]): Child {
  const elements = items.map((item) => h('li', '', typeof item === 'string' ? prose(item) : item));
  return items.length > 0 && h('ul', '', elements);
}

export const disclosure = (summary: Child, content: Child, open = false): HTMLElement =>
  h('details', { open }, h('summary', '', summary), content);

/** Renders the facts that apply, on one quiet line. */
export const factLine = (...facts: (string | false | undefined)[]): HTMLElement =>
  h('p', 'facts', facts.filter(Boolean).join(' · '));

/** Moves the view and the keyboard's focus to an element that is not a control. */
export function jumpTo(element: HTMLElement): void {
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
  element.scrollIntoView();
}
