import { type Document, problemAt, shown } from './document.ts';
import { parseJson } from './formats/json.ts';
import { UsageError } from './problems.ts';
import { caseSchema } from './schema/case.ts';
import { checkSchema } from './schema/checks.ts';

const checkColumns = Object.keys(checkSchema.properties);

export const caseColumns = [...Object.keys(caseSchema.properties), ...checkColumns];

/** Columns whose cells are always text, whatever they look like. */
const plain = /^(id|case_id|category|agent|prompt|input_diff|inputs\..*|regex|equals|description|why|origin)$/;

/** Columns in which a cell that opens with a bracket can only be meant as JSON. */
const structured = /^(checks|inputs|samples|expected|set|json_schema|diff|file|tool_.*|tokens|tags|covers)$/;

const separators = new Map([
  ['must_mention', /\n/],
  ['unacceptable', /\n/],
  ['covers', /\n/],
  ['tags', /[\n,;]/],
  ['tool_order', /[\n,;]/],
]);

/** A cell has no type, but an expected value needs one. `007` stays text. */
function expectedOf(cell: string, column: string, row: Document): unknown {
  if (/^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(cell)) return Number(cell);
  if (column !== 'expected' && /^(true|false)$/i.test(cell)) return cell.toLowerCase() === 'true';
  if (!/^-?\d[\d.]*,\d[\d.,]*$/.test(cell)) return cell;
  throw new UsageError(
    problemAt(
      row,
      `\`${column}\` is ${shown(cell)}, whose comma could mark decimals or thousands.`,
      'Write a number as in 1280.5. For text, use a column named `equals`.',
    ),
  );
}

function valueOfCell(cell: string, column: string, row: Document): unknown {
  if (plain.test(column)) return cell;
  if (/^[[{]/.test(cell)) {
    try {
      return parseJson(row.file, cell).value;
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      // Elsewhere `[draft]` is text, but `["a", "b"` is a list with a slip in it.
      if (structured.test(column) || /^[[{]\s*["'“]/.test(cell)) {
        throw new UsageError(
          error.problems.map(({ message, fix }) => problemAt(row, `In the \`${column}\` cell: ${message}`, fix)),
        );
      }
    }
  }
  if (/^expected(\.|$)/.test(column)) return expectedOf(cell, column, row);
  const separator = separators.get(column);
  return separator ? cell.split(separator).flatMap((item) => item.trim() || []) : cell;
}

/** A table's row as a case. `a.b` columns fill a mapping, and columns named after checks make one more check. */
export function caseOfRow(row: Document): Document {
  const value: Record<string, unknown> = Object.create(null);
  for (const [column, cell] of Object.entries(row.value as Record<string, string>).sort()) {
    const path = column.split('.');
    const last = path.pop() ?? column;
    let parent = value;
    for (const key of path) {
      if (!Object.hasOwn(parent, key)) parent[key] = Object.create(null);
      if (typeof parent[key] !== 'object' || Object.getPrototypeOf(parent[key] ?? {})) {
        throw new UsageError(
          problemAt(row, `Both \`${key}\` and \`${column}\` are filled in.`, 'Use one or the other.'),
        );
      }
      parent = parent[key] as Record<string, unknown>;
    }
    parent[last] = valueOfCell(cell, column, row);
  }
  const entries = Object.entries(structuredClone(value));
  const check = entries.filter(([key]) => checkColumns.includes(key));
  const rest = Object.fromEntries(entries.filter(([key]) => !checkColumns.includes(key)));
  const checks = [rest.checks ?? [], check.length > 0 ? Object.fromEntries(check) : []].flat();
  return { ...row, value: { ...rest, checks } };
}
