import { styleText } from 'node:util';
import { oneLine } from '../../text/plain-text.ts';

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';
export type Cell = string | { text: string; style: Style };

export const paint = (color: boolean, style: Style, text: string): string =>
  color ? styleText(style, text, { validateStream: false }) : text;

/** The columns that a line takes on a terminal. */
export function displayWidth(text: string): number {
  if (/^[ -~–—−…’]*$/.test(text)) return text.length;
  // Loading its Unicode tables would be a tenth of a short run, and only `require` can put that off without `await`.
  const { default: stringWidth }: typeof import('string-width') = require('string-width');
  return stringWidth(text);
}

/** Most cells are figures and ids, which need neither cleaning nor measuring. */
const simple = /^[\w$.,%+-]+(?: of [\d,]+)?$/;

function prepareCell(raw: string): { text: string; width: number } {
  if (simple.test(raw)) return { text: raw, width: raw.length };
  const text = oneLine(raw);
  return { text, width: displayWidth(text) };
}

interface Layout {
  color?: boolean;
  /** The columns that align right, by heading. */
  right?: string[];
}

/** An aligned table for a terminal. Cells may hold untrusted text. */
export function renderTable(head: string[], rows: Cell[][], { color = false, right = [] }: Layout = {}): string {
  const widths = head.map(() => 0);
  const alignsRight = head.map((heading) => right.includes(heading));
  const cells = [head.map((text): Cell => ({ text, style: 'dim' })), ...rows].map((row) =>
    row.map((cell, column) => {
      const { text, width } = prepareCell(typeof cell === 'string' ? cell : cell.text);
      widths[column] = Math.max(widths[column] ?? 0, width);
      return { text: typeof cell === 'string' ? text : paint(color, cell.style, text), width };
    }),
  );
  const lines = cells.map((row) =>
    row.map(({ text, width }, column) => {
      const padding = ' '.repeat((widths[column] ?? 0) - width);
      return alignsRight[column] ? padding + text : text + padding;
    }),
  );
  return lines.map((cells) => cells.join('  ').trimEnd()).join('\n');
}
