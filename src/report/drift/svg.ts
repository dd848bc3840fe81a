import XMLBuilder from 'fast-xml-builder';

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
