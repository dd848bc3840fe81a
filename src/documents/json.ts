import { type JSONVisitor, type ParseOptions, parse, printParseErrorCode, visit } from 'jsonc-parser';
import { type Problem, UsageError } from '../core/errors.ts';
import { fileLimits, tooDeep } from '../system/files/read.ts';
import { type Document, type Key, showJson } from './document.ts';

interface Place {
  line: number;
  text?: string;
  parts?: Map<string, Place>;
}

const syntaxFix =
  'Look for a missing or extra comma, bracket or quote. JSON takes only straight double quotes, and no comments.';

/** Finds the line of each value. It refuses bad syntax, a repeated key and endless nesting. */
function locateValues(file: string, text: string, firstLine: number, options: ParseOptions): Place | undefined {
  const top = new Map<string, Place>();
  const open = [top];
  let key: { name: string; line: number } | undefined;
  let separatorRow = 0;

  /** The parser counts its rows from 0. */
  function refuse(row: number, problem: Pick<Problem, 'message' | 'fix'>): never {
    throw new UsageError({ file, line: firstLine + row, ...problem });
  }

  function add(offset: number, length: number, row: number, parts?: Place['parts']): void {
    const siblings = open.at(-1) ?? top;
    const place = { line: key?.line ?? firstLine + row, text: text.slice(offset, offset + length), parts };
    siblings.set(key?.name ?? String(siblings.size), place);
    key = undefined;
  }

  function enter(offset: number, length: number, row: number): void {
    const parts = new Map<string, Place>();
    add(offset, length, row, parts);
    if (open.push(parts) > fileLimits.depth + 1) refuse(row, tooDeep);
  }

  const visitor: JSONVisitor = {
    onObjectBegin: enter,
    onArrayBegin: enter,
    onObjectEnd: () => open.pop(),
    onArrayEnd: () => open.pop(),
    onLiteralValue: (_value, offset, length, row) => add(offset, length, row),
    onObjectProperty(name, _offset, _length, row) {
      if (open.at(-1)?.has(name)) {
        refuse(row, { message: `The key ${JSON.stringify(name)} is given twice.`, fix: 'Remove one of the two.' });
      }
      key = { name, line: firstLine + row };
    },
    onSeparator(_separator, _offset, _length, row) {
      separatorRow = row;
    },
    onError(code, offset, length, row) {
      const token = text.slice(offset, offset + length);
      const name = printParseErrorCode(code);
      const reason = name.replace(/\B[A-Z]/g, ' $&').toLowerCase();
      const message = `This is not valid JSON: ${reason} at ${token ? showJson(token) : 'the end'}.`;
      // An extra comma is noticed only at the bracket after it.
      const isExtraComma = /^[\]}]$/.test(token) && /^(Value|PropertyName)Expected$/.test(name);
      const errorRow = token ? row : text.trimEnd().split('\n').length - 1;
      refuse(isExtraComma ? separatorRow : errorRow, { message, fix: syntaxFix });
    },
  };
  visit(text, visitor, options);
  return top.get('0');
}

function toDocument(file: string, value: unknown, root: Place | undefined): Document {
  const locate = (path: Key[]) => {
    let place = root;
    let line = root?.line ?? 1;
    for (const key of path) {
      place = place?.parts?.get(String(key));
      line = place?.line ?? line;
    }
    return { line, text: place?.text };
  };
  return { file, value, name: '', locate };
}

export function parseJson(file: string, text: string, firstLine = 1): Document {
  const root = locateValues(file, text, firstLine, { disallowComments: true });
  // jsonc-parser's own `parse` would lose a key named `__proto__`.
  return toDocument(file, JSON.parse(text), root);
}

/** Reads the settings of another tool, which may be empty, or have comments and extra commas. */
export function parseSettings(file: string, text: string): Document {
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const root = locateValues(file, text, 1, options);
  return toDocument(file, root ? parse(text, [], options) : {}, root);
}

const mostBrokenLines = 1000;

export function parseJsonLines(file: string, text: string): Document[] {
  const documents: Document[] = [];
  const problems: Problem[] = [];
  for (const [index, line] of text.split('\n').entries()) {
    try {
      if (line.trim()) documents.push(parseJson(file, line, index + 1));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      if (problems.push(...error.problems) === mostBrokenLines) {
        const message = `The file is not read beyond its first ${mostBrokenLines} broken lines.`;
        throw new UsageError([...problems, { file, line: index + 1, message, fix: 'Check that it is JSONL.' }]);
      }
      if (documents.length === 0 && /^\s*[[{]\s*$/.test(line)) {
        throw new UsageError({
          file,
          line: index + 1,
          message: 'A value runs over several lines, but JSONL has one value on each line.',
          fix: 'Put each on one line, or make the file a .json list.',
        });
      }
    }
  }
  if (problems.length > 0) throw new UsageError(problems);
  return documents;
}
