import {
  Composer,
  type CST,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  Parser,
  visit,
  type Document as YamlDocument,
} from 'yaml';
import type { Document, Key } from '../document.ts';
import { limits, tooDeep } from '../limits.ts';
import { messageOf, UsageError } from '../problems.ts';

const quoteIt =
  'Check the indentation, and put quotes around text that holds `: ` or starts with a symbol such as * { [ or @.';

const fixes: Record<string, string> = {
  DUPLICATE_KEY: 'Remove one of the two, or start a new list item with `- `.',
  TAB_AS_INDENT: 'Indent with spaces.',
  BAD_DQ_ESCAPE: 'Use single quotes around text with backslashes.',
};

const tooBig = {
  message: 'The YAML aliases expand to more than a file may hold.',
  fix: 'Use fewer aliases, above all aliases of values that hold aliases.',
};

/** Every document of a YAML file that is not empty. */
export function parseYaml(file: string, text: string): Document[] {
  const lines = new LineCounter();
  const lineAt = (offset: number) => lines.linePos(offset).line;
  const parsed = [...new Composer({ merge: true, logLevel: 'error' }).compose(tokensOf(file, text, lines))];

  // After a fault of syntax, the parser's further complaints are mostly echoes of it.
  const faults = parsed.flatMap(({ errors, warnings }) =>
    [...errors, ...warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED')].slice(0, 1),
  );
  if (faults.length > 0) {
    throw new UsageError(
      faults.map(({ code, message, pos }) => ({
        file,
        line: lineAt(Math.min(pos[0], text.trimEnd().length)),
        message: `This is not valid YAML: ${message.replace(/\.$/, '')}.`,
        fix: fixes[code] ?? quoteIt,
      })),
    );
  }

  return parsed
    .map((yaml) => ({ file, name: '', value: expand(yaml), locate: (path: Key[]) => locate(yaml, path) }))
    .filter(({ value }) => value !== null);

  function expand(yaml: YamlDocument.Parsed): unknown {
    let value: unknown;
    try {
      value = yaml.toJS({ maxAliasCount: limits.aliases });
    } catch (error) {
      const message = messageOf(error);
      if (message.startsWith('Excessive')) throw new UsageError({ file, ...tooBig });
      let line: number | undefined;
      visit(yaml, {
        Alias(_, { source, range }) {
          if (message.endsWith(`: ${source}`)) line ??= lineAt(range?.[0] ?? 0);
        },
      });
      throw new UsageError({ file, line, message: `This is not valid YAML: ${message}.`, fix: quoteIt });
    }
    refuseExcess(file, value);
    return value;
  }

  function locate(yaml: YamlDocument.Parsed, path: Key[]) {
    let node: unknown = yaml.contents;
    let offset = yaml.contents?.range[0] ?? 0;
    for (const key of path) {
      const [start, next] = childOf(yaml, node, key) ?? [];
      if (isNode(start)) offset = start.range?.[0] ?? offset;
      node = next;
    }
    if (isAlias(node)) node = node.resolve(yaml);
    return { line: lineAt(offset), text: isScalar(node) ? node.source : undefined };
  }
}

/** The node at which a child starts, and the node of its value, through aliases and `<<` merges. */
function childOf(yaml: YamlDocument.Parsed, parent: unknown, key: Key): [unknown, unknown] | undefined {
  const node = isAlias(parent) ? parent.resolve(yaml) : parent;
  if (isSeq(node)) return [node.items[Number(key)], node.items[Number(key)]];
  if (!isMap(node)) return undefined;
  const own = node.items.find((pair) => isScalar(pair.key) && String(pair.key.value) === String(key));
  if (own) return [own.key, own.value];
  const merged = node.items.find((pair) => isScalar(pair.key) && pair.key.source === '<<')?.value;
  return (isSeq(merged) ? merged.items : [merged]).map((source) => childOf(yaml, source, key)).find(Boolean);
}

/** Feeds the parser by hand, so that endless nesting is refused where it starts. */
function* tokensOf(file: string, text: string, lines: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > limits.depth + 2) {
      throw new UsageError({ file, line: lines.lineStarts.length, ...tooDeep });
    }
  }
  yield* parser.end();
}

/** Aliases share their values, so a short file can stand for a huge or endless one. */
function refuseExcess(file: string, root: unknown): void {
  let values = 0;
  let characters = 0;
  const walk = (value: unknown, depth: number): void => {
    if (typeof value === 'string') characters += value.length;
    if (depth > limits.depth) throw new UsageError({ file, ...tooDeep });
    if (++values > limits.values || characters > 4 * limits.megabytes * 2 ** 20)
      throw new UsageError({ file, ...tooBig });
    if (typeof value === 'object' && value) for (const part of Object.values(value)) walk(part, depth + 1);
  };
  walk(root, 0);
}
