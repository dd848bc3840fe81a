import { parseDocument } from 'yaml';
import { errorMessage, type Problem, UsageError } from '../core/errors.ts';
import { fileLimits, tooDeep } from '../system/files/read.ts';
import type { Document, Key } from './document.ts';

interface Place {
  line: number;
  text?: string;
  parts?: Map<string, Place>;
}

const tokens = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[^\s,"[\]{}]+|[[\]{}\n]/g;

/**
 * Finds the line of each value, and refuses a repeated key. `JSON.parse` does neither. The YAML parser does both,
 * but it takes seconds for a large suite.
 */
function locateValues(file: string, text: string, firstLine: number): Place | undefined {
  const top = new Map<string, Place>();
  const open = [top];
  let line = firstLine;
  let key: { name: string; line: number } | undefined;
  for (const [token, quoted, colon] of text.matchAll(tokens)) {
    const parts = open.at(-1) ?? top;
    if (token === '\n') line++;
    else if (token === ']' || token === '}') open.pop();
    else if (quoted && colon) {
      key = { name: JSON.parse(quoted), line };
      if (parts.has(key.name)) {
        throw new UsageError({
          file,
          line,
          message: `The key ${quoted} is given twice.`,
          fix: 'Remove one of the two.',
        });
      }
      line += colon.split('\n').length - 1;
    } else {
      const inner = token === '[' || token === '{' ? new Map<string, Place>() : undefined;
      parts.set(key?.name ?? String(parts.size), { line: key?.line ?? line, text: token, parts: inner });
      key = undefined;
      if (inner && open.push(inner) > fileLimits.depth + 1) throw new UsageError({ file, line, ...tooDeep });
    }
  }
  return top.get('0');
}

function findErrorLine(text: string, message: string): number {
  const position = /at position (\d+)/.exec(message)?.[1];
  // V8 gives a position for some errors only. JSON is also YAML, whose parser places the rest.
  const offset = position ?? (text.length < 2 ** 20 ? parseDocument(text, { schema: 'json' }).errors[0]?.pos[0] : 0);
  return text
    .trimEnd()
    .slice(0, Number(offset ?? text.search(/,\s*\]/)))
    .split('\n').length;
}

export function parseJson(file: string, text: string, firstLine = 1): Document {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const message = errorMessage(error);
    throw new UsageError({
      file,
      line: firstLine + (text.includes('\n') ? findErrorLine(text, message) - 1 : 0),
      message: `This is not valid JSON: ${message.replace(/( in JSON)? at position.*| is not valid JSON$/s, '').replace(/\s+/g, ' ')}.`,
      fix: 'Look for a missing or extra comma, bracket or quote. JSON takes only straight double quotes, and no comments.',
    });
  }
  const root = locateValues(file, text, firstLine);
  const locate = (path: Key[]) => {
    let place = root;
    let line = root?.line ?? firstLine;
    for (const key of path) {
      place = place?.parts?.get(String(key));
      line = place?.line ?? line;
    }
    return { line, text: place?.text };
  };
  return { file, value, name: '', locate };
}

export function parseJsonLines(file: string, text: string): Document[] {
  const documents: Document[] = [];
  const problems: Problem[] = [];
  for (const [index, line] of text.split('\n').entries()) {
    try {
      if (line.trim()) documents.push(parseJson(file, line, index + 1));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      problems.push(...error.problems);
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
