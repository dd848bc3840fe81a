import { CsvError, type Info, parse } from 'csv-parse/sync';
import { type Problem, UsageError } from '../core/errors.ts';
import { findJsonSpans } from '../text/embedded-json.ts';
import { type Document, showJson } from './document.ts';

const delimiters = [',', ';', '\t', '|'];

/** `Case ID` and `caseId` are `case_id`. What follows a dot is the user's own name, and keeps its spelling. */
function toColumnName(header: string, columns: string[]): string {
  const [head = '', ...rest] = header.trim().split('.');
  const name = head
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '_');
  // Other tools mark their own columns with two underscores, and `__expected` does not mean `expected`.
  if (name.startsWith('__')) return [name, ...rest].join('.');
  const known = columns.find((column) => column.replaceAll('_', '') === name.replaceAll('_', ''));
  return [known ?? name, ...rest].join('.');
}

/** The header is the line near the top that names the most known columns; titles and notes may stand above it. */
function findHeader(lines: string[], columns: string[]) {
  const candidates = lines.slice(0, 30).flatMap((line, index) =>
    delimiters.map((delimiter) => {
      const names = line.split(delimiter).map((cell) => toColumnName(cell.replaceAll('"', ''), columns));
      return {
        index,
        delimiter,
        known: new Set(names.filter((name) => columns.includes(name) || /^__[a-z]/.test(name))).size,
        width: names.length,
      };
    }),
  );
  return candidates.reduce((best, next) => {
    const isWider = next.known === best.known && next.index === best.index && next.width > best.width;
    return next.known > best.known || isWider ? next : best;
  });
}

/** Returns the position of a cell that contains JSON with a delimiter in it, and has no quotes around it. */
function findSplitJson(row: string, delimiter: string): number {
  if (!/[[{]/.test(row)) return -1;
  const quoted = new RegExp(`(?<=^|[${delimiter}]) *"(?:[^"]|"")*" *(?=$|[${delimiter}])`, 'g');
  const cells = row.replace(quoted, (cell) => ' '.repeat(cell.length)).split(delimiter);
  const at = cells.findIndex((cell) => /^\s*[[{]/.test(cell) && cell.split(/[[{]/).length > cell.split(/[\]}]/).length);
  const start = cells.slice(0, at).reduce((length, cell) => length + cell.length + 1, 0);
  const [json] = at < 0 ? [] : findJsonSpans(row.slice(start).trimStart());
  return json?.start === 0 && json.value !== undefined && /[",]/.test(json.text) ? at : -1;
}

function isValidWithQuotes(lines: string[]): boolean {
  try {
    parse(lines.join('\n'), { delimiter: '\t', skip_empty_lines: true });
    return true;
  } catch {
    return false;
  }
}

/**
 * Most tools write TSV with no quoting. Then a quote that opens a cell is text, and must not join the rows after it.
 * A spreadsheet does quote a cell with a line break, which leaves a line with too few cells.
 */
function hasStrayQuotes(lines: string[]): boolean {
  const rows = lines.filter((line) => line.trim()).map((line) => line.split('\t'));
  const width = rows[0]?.length ?? 0;
  const isGrid = rows.every((cells) => cells[0] && cells.length > 1 && cells.length <= width);
  const hasOpenCell = rows.some((cells) => cells.some((cell) => /^\s*"/.test(cell) && !/^\s*".*"\s*$/.test(cell)));
  return isGrid && hasOpenCell && (rows.every((cells) => cells.length === width) || !isValidWithQuotes(lines));
}

function readRows(file: string, text: string, delimiter: string, skipped: number) {
  let line = skipped + 1;
  const rows: { line: number; cells: string[] }[] = [];
  const textLines = text.split('\n');
  const refuseSplitJson = (row: string) => {
    const column = rows[0]?.cells[findSplitJson(row, delimiter)];
    if (column === undefined) return;
    const message = `The JSON in the \`${column}\` cell contains ${showJson(delimiter)}, which ends the cell.`;
    throw new UsageError({ file, line, message, fix: 'Put the cell in quotes, and double each quote inside it.' });
  };
  const keep = (cells: string[], { lines }: Info) => {
    refuseSplitJson(textLines.slice(line - skipped - 1, lines).join('\n'));
    if (cells.some((cell) => cell.trim())) rows.push({ line, cells });
    line = skipped + lines + 1;
    return null;
  };
  try {
    const quote = !(delimiter === '\t' && hasStrayQuotes(textLines));
    parse(text, { delimiter, quote, trim: true, relax_column_count: true, relax_quotes: true, on_record: keep });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    refuseSplitJson(textLines[line - skipped - 1] ?? '');
    throw new UsageError({
      file,
      line,
      message: 'A quoted cell in this row is not closed where it should be.',
      fix: 'End the cell with a quote, and double each quote inside it.',
    });
  }
  return rows;
}

/**
 * The rows of a CSV or TSV file, as a spreadsheet or a person saved it. In a `foreign` table, which another tool wrote,
 * `columns` only helps to find the header. Its names keep their spelling, and its quoted cells keep their spaces.
 */
export function parseTable(file: string, text: string, columns: string[], foreign = false): Document[] {
  const lines = text.split('\n');
  const { index, delimiter, known } = findHeader(lines, columns);
  if (known === 0 && columns.length > 0 && !foreign) {
    throw new UsageError({
      file,
      line: 1,
      message: `No row names the columns. The file starts with ${showJson(lines[0])}.`,
      fix: `Add a header row with names such as ${columns.slice(0, 5).join(', ')}.`,
    });
  }
  const found = readRows(file, lines.slice(index).join('\n'), delimiter, index);
  const [header, ...rows] = foreign
    ? found
    : found.map((row) => ({ ...row, cells: row.cells.map((cell) => cell.trim()) }));
  if (!header) return [];
  const names = header.cells.map((cell, at) =>
    foreign ? cell.trim() || `column_${at + 1}` : toColumnName(cell, columns),
  );
  const problems: Problem[] = names
    .filter((name, at) => name && names.indexOf(name) < at)
    .map((name) => ({
      file,
      line: header.line,
      message: `Two columns are named \`${name}\`.`,
      fix: 'Remove or rename one.',
    }));

  const documents = rows
    .filter(({ cells }) => cells.join() !== header.cells.join())
    .map(({ line, cells }) => {
      const stray = cells.find((cell, at) => cell && !names[at]);
      if (stray) {
        problems.push({
          file,
          line,
          message: `The cell ${showJson(stray)} is under no column name.`,
          fix: `Name its column, or put quotes around a cell that contains ${showJson(delimiter)}.`,
        });
      }
      const value = Object.fromEntries(
        cells.flatMap((cell, at) => (cell || (foreign && header.cells[at]) ? [[names[at], cell]] : [])),
      );
      return { file, value, name: '', locate: () => ({ line }) };
    });
  if (problems.length > 0) throw new UsageError(problems);
  return documents;
}
