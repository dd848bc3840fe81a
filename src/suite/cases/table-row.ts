import { type Problem, UsageError } from '../../core/errors.ts';
import { collectProblems, type Document, type Key, problemAt, showJson } from '../../documents/document.ts';
import { parseJson } from '../../documents/json.ts';
import { checkSchema } from '../../grading/checks/registry.ts';
import { findMeantKey } from '../../text/names.ts';
import { AmbiguousValue } from '../../text/values.ts';
import { caseSchema } from './schema.ts';

const checkColumns = Object.keys(checkSchema.properties);

export const caseColumns = [...Object.keys(caseSchema.properties), ...checkColumns];

/** Columns whose cells are always text, whatever they look like. */
const plain =
  /^(id|case_id|category|prompt|input_diff|inputs\..*|user\.goal|regex|not_regex|equals|description|why|origin)$/;

/** Columns in which a cell that opens with a bracket can only be meant as JSON. */
const structured =
  /^(agent|checks|prompt_checks|messages|user|state|attachments|inputs|samples|expected|set|json_schema|diff|file|tool_.*|tokens|number|latency|tags|covers|verify|verify\.files|mocks|allowed_tools|hook_blocked)$/;

const separators = new Map([
  ['must_mention', /\n/],
  ['unacceptable', /\n/],
  ['covers', /\n/],
  ['verify.files', /\n/],
  ['allowed_tools', /\n/],
  ['turns', /\n/],
  ['attachments', /\n/],
  ['tags', /[\n,;]/],
  ['tool_order', /[\n,;]/],
]);

/** Returns the number or boolean that a cell spells. `007` is only text. */
function readScalar(cell: string): number | boolean | undefined {
  if (/^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(cell)) return Number(cell);
  return /^(true|false)$/i.test(cell) ? cell.toLowerCase() === 'true' : undefined;
}

/** A cell has no type, so one that spells a number matches both the number and the text. */
function readExpected(cell: string, column: string, row: Document): unknown {
  const scalar = readScalar(cell);
  if (scalar !== undefined && column !== 'expected') return new AmbiguousValue(scalar, cell);
  if (typeof scalar === 'number') return scalar;
  if (!/^-?\d[\d.]*,\d[\d.,]*$/.test(cell)) return cell;
  throw new UsageError(
    problemAt(
      row,
      `\`${column}\` is ${showJson(cell)}, whose comma could mark decimals or thousands.`,
      'Write a number as in 1280.5. For text, use a column named `equals`.',
    ),
  );
}

function readJsonCell(cell: string, column: string, row: Document): Document | undefined {
  if (plain.test(column) || !/^[[{]/.test(cell)) return undefined;
  try {
    return parseJson(row.file, cell);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    // Elsewhere `[draft]` is text, but `["a", "b"` is a list with a mistake in it.
    if (!structured.test(column) && !/^[[{]\s*["'“]/.test(cell)) return undefined;
    throw new UsageError(
      error.problems.map(({ message, fix }) => problemAt(row, `In the \`${column}\` cell: ${message}`, fix)),
    );
  }
}

function readTextCell(cell: string, column: string, row: Document): unknown {
  if (/^(expected|state)(\.|$)/.test(column)) return readExpected(cell, column, row);
  const scalar = /^(tool_\w+\.(arguments\.|result\b)|state\.)/.test(column) ? readScalar(cell) : undefined;
  if (scalar !== undefined) return new AmbiguousValue(cell, scalar);
  // One agent is no list, since a list changes the case's id.
  const separator = column === 'agent' && /[\n,;]/.test(cell) ? /[\n,;]/ : separators.get(column);
  return separator ? cell.split(separator).flatMap((item) => item.trim() || []) : cell;
}

/** Reads a cell of the column with this name. Throws a UsageError for one that could be misread. */
export function readCell(cell: string, column: string, row: Document): Omit<Cell, 'path'> {
  const json = readJsonCell(cell, column, row);
  return { json, value: json ? json.value : readTextCell(cell, column, row) };
}

interface Cell {
  path: Key[];
  value: unknown;
  json?: Document;
}

/** `a.b` and `a.c` columns fill one mapping. */
function nest(cells: Cell[], depth: number, row: Document): Record<string, unknown> {
  const keys = new Set(cells.map(({ path }) => path[depth]));
  const entries = [...keys].map((key) => {
    const under = cells.filter(({ path }) => path[depth] === key);
    const whole = under.find(({ path }) => path.length === depth + 1);
    if (!whole) return [key, nest(under, depth + 1, row)];
    if (under.length === 1) return [key, whole.value];
    throw new UsageError(problemAt(row, `Both \`${key}\` and a part of it are filled in.`, 'Use one or the other.'));
  });
  return Object.fromEntries(entries);
}

/** A table's row as a case. The columns that are named after checks make one more item of `checks`. */
function readRow(row: Document): Document {
  const cells = Object.entries(row.value as Record<string, string>).map(([header, cell]): Cell => {
    // What follows the name of a check is one of its keys, whose letter case does not matter.
    const column = header.replace(/^(\w+)\.[^.]+/, (start, name) =>
      name in checkSchema.properties && !/^(json_schema|state)$/.test(name)
        ? start.toLowerCase().replaceAll(' ', '_')
        : start,
    );
    return { path: column.split('.'), ...readCell(cell, column, row) };
  });
  const ofCheck = cells.filter(({ path }) => checkColumns.includes(String(path[0])));
  const value = nest(
    cells.filter((cell) => !ofCheck.includes(cell)),
    0,
    row,
  );
  const listed = [value.checks ?? []].flat();
  value.checks = ofCheck.length > 0 ? [...listed, nest(ofCheck, 0, row)] : listed;
  for (const { path } of ofCheck) path.unshift('checks', listed.length);

  const locate = (path: Key[]) => {
    const cell = cells.findLast((one) => one.json && one.path.every((key, at) => key === path[at]));
    return { ...row.locate([]), text: cell?.json?.locate(path.slice(cell.path.length)).text };
  };
  return { ...row, value, locate };
}

function suggestColumn(column: string): string {
  if (column.startsWith('__')) return "This is a column of promptfoo's. Convert the file with `passbar import`.";
  const meant = findMeantKey(column, caseColumns);
  if (meant) return `Did you mean \`${meant}\`?`;
  return 'Remove it, or rename it: `description` for notes, `inputs.<name>` for text that the agent is sent.';
}

/** The raw cases of a table. An unknown column is reported once, and the rows that fill it are left out. */
export async function readCaseRows(rows: Document[], problems: Problem[]): Promise<Document[]> {
  const cases: Document[] = [];
  const reported = new Set<string>();
  for (const row of rows) {
    const unknown = Object.keys(row.value as object).filter(
      (column) => !caseColumns.includes(column.replace(/\..*/s, '')),
    );
    for (const column of unknown.filter((name) => !reported.has(name))) {
      reported.add(column);
      problems.push(problemAt(row, `Unknown column \`${column}\`.`, suggestColumn(column)));
    }
    if (unknown.length === 0) await collectProblems(problems, () => cases.push(readRow(row)));
  }
  return cases;
}
