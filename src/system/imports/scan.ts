import { posix } from 'node:path';

export interface Import {
  /**
   * For a `module`, the `text` is its specifier. For a `computed` import, it is the part before the first variable.
   * A `path` is one that the code builds from its own location, as in `new URL('./prompt.md', import.meta.url)`.
   */
  kind: 'module' | 'computed' | 'path';
  text: string;
  line: number;
}

interface Token {
  type: string;
  value: string;
  line: number;
}

function listTokens(source: string, jsx: boolean): Token[] {
  // Only a project with JavaScript code pays for loading the lexer.
  const tokenize: typeof import('js-tokens') = require('js-tokens');
  const tokens: Token[] = [];
  let line = 1;
  for (const { type, value } of tokenize(source, { jsx: jsx as true })) {
    if (type === 'WhiteSpace') continue;
    if (type !== 'LineTerminatorSequence' && !type.endsWith('Comment')) tokens.push({ type, value, line });
    for (let at = value.indexOf('\n'); at >= 0; at = value.indexOf('\n', at + 1)) line++;
  }
  return tokens;
}

/** A string with an escape gives no text, so its import is reported as one that cannot be followed. */
function readString(token: Token | undefined): string | undefined {
  const isString = token?.type === 'StringLiteral' || token?.type === 'NoSubstitutionTemplate';
  return isString && !token.value.includes('\\') ? token.value.slice(1, -1) : undefined;
}

/** Maps the index of each `(` to the index of its `)`. */
function matchParentheses(tokens: Token[]): Map<number, number> {
  const closing = new Map<number, number>();
  const open: number[] = [];
  tokens.forEach(({ value }, at) => {
    if (value === '(') open.push(at);
    else if (value === ')') closing.set(open.pop() ?? -1, at);
  });
  return closing;
}

function findImports(tokens: Token[]): Import[] {
  const closing = matchParentheses(tokens);
  const word = (at: number) => tokens[at]?.value;
  const startsWith = (at: number, ...words: string[]) => words.every((each, index) => word(at + index) === each);
  const loaders = new Set(['import', 'require']);

  /** Reads `new URL('./a', import.meta.url)` or `path.join(__dirname, 'a', 'b')`. */
  function readOwnPath(start: number): string | undefined {
    if (startsWith(start, 'new', 'URL', '(') && startsWith(start + 4, ',', 'import', '.', 'meta', '.', 'url')) {
      const path = readString(tokens[start + 3]);
      return path && posix.join('.', path).replace(/^(?!\.\.\/)/, './');
    }
    const call = word(start + 1) === '.' ? start + 2 : start;
    if (!startsWith(call, 'join', '(') && !startsWith(call, 'resolve', '(')) return undefined;
    const isMeta = startsWith(call + 2, 'import', '.', 'meta', '.', 'dirname');
    if (!isMeta && word(call + 2) !== '__dirname') return undefined;
    let path = '.';
    let at = call + (isMeta ? 7 : 3);
    for (; word(at) === ',' && readString(tokens[at + 1]); at += 2) path += `/${readString(tokens[at + 1])}`;
    return word(at) === ')' || startsWith(at, ',', ')') ? path : undefined;
  }

  /** Reads the first argument of a call that loads a module. */
  function readCall(open: number): Omit<Import, 'line'> | undefined {
    const first = tokens[open + 1];
    const text = readString(first);
    const next = word(open + 2) ?? '';
    if (text !== undefined && [')', ',', 'as'].includes(next)) return { kind: 'module', text };
    const path = readOwnPath(open + 1);
    if (path) return { kind: 'module', text: path };
    // These define a function or a method that only has the name of a loader.
    const isDefinition = word(open - 2) === 'function' || next === ':' || word((closing.get(open) ?? 0) + 1) === '{';
    if (!first || first.value === ')' || isDefinition) return undefined;
    const prefix = first.type === 'TemplateHead' ? first.value.slice(1, -2) : next === '+' ? (text ?? '') : '';
    return { kind: prefix.includes('?') ? 'module' : 'computed', text: prefix };
  }

  /** Returns the index of the `(` if a call that loads a module starts here. */
  function findCall(at: number): number | undefined {
    const name = word(at) ?? '';
    if (name === 'createRequire' && word(at + 1) === '(') {
      const assignment = word(at - 1) === '.' ? at - 3 : at - 1;
      if (word(assignment) === '=') loaders.add(word(assignment - 1) ?? '');
      return (closing.get(at + 1) ?? at) + 1;
    }
    const isProperty = word(at - 1) === '?.' || (word(at - 1) === '.' && word(at - 2) !== 'module');
    if (!loaders.has(name) || isProperty) return undefined;
    if (startsWith(at + 1, '.', 'meta', '.', 'resolve')) return at + 5;
    return startsWith(at + 1, '.', 'resolve') ? at + 3 : at + 1;
  }

  const imports: Import[] = [];
  let onlyTypes = false;
  tokens.forEach(({ type, value, line }, at) => {
    if (type !== 'IdentifierName') return;
    if (value === 'import' || value === 'export') {
      onlyTypes = word(at + 1) === 'type' && word(at + 2) !== 'from' && word(at + 2) !== ',';
    }
    if ((value === 'import' || value === 'from') && tokens[at + 1]?.type === 'StringLiteral') {
      const text = readString(tokens[at + 1]);
      if (!onlyTypes) imports.push({ kind: text === undefined ? 'computed' : 'module', text: text ?? '', line });
      return;
    }
    const open = findCall(at);
    const call = open !== undefined && word(open) === '(' && readCall(open);
    const path = word(at + 1) !== '.' && readOwnPath(at);
    if (call) imports.push({ ...call, line });
    else if (path) imports.push({ kind: 'path', text: path, line });
  });
  return imports;
}

/** Lists what JavaScript or TypeScript code loads when it runs. The code does not have to be valid. */
export function scanImports(source: string, file: string): Import[] {
  const plain = findImports(listTokens(source, false));
  if (!/\.[cm]?(jsx?|tsx)$/.test(file) || !/<\/|\/>/.test(source)) return plain;
  // A lexer cannot always tell JSX from a type or a comparison. So the code is read both ways, and no import is lost.
  const both = [...plain, ...findImports(listTokens(source, true))];
  return [...new Map(both.map((each) => [JSON.stringify(each), each])).values()];
}

export const hasDecorators = (source: string): boolean =>
  source.includes('@') && listTokens(source, false).some(({ value }) => value === '@');
