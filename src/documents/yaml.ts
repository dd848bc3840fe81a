import {
  type Alias,
  Composer,
  CST,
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
import { errorMessage, UsageError } from '../core/errors.ts';
import { fileLimits, tooDeep } from '../system/files/read.ts';
import { whole } from '../text/figures.ts';
import { describeCutText } from './cut-text.ts';
import type { Document, Key } from './document.ts';

const quoteIt =
  'Check the indentation, and put quotes around text that contains `: ` or starts with a symbol such as * { [ or @.';

const fixes: Record<string, string> = {
  DUPLICATE_KEY: 'Remove one of the two, or start a new list item with `- `.',
  TAB_AS_INDENT: 'Indent with spaces.',
  BAD_DQ_ESCAPE: 'Use single quotes around text with backslashes.',
};

const tooBig = {
  message: 'The YAML aliases expand to more than a file may contain.',
  fix: 'Use fewer aliases, above all aliases of values that contain aliases.',
};

/** Every document of a YAML file that is not empty. */
export function parseYaml(file: string, text: string): Document[] {
  refuseManyValues(file, text);
  const lines = new LineCounter();
  const lineAt = (offset: number) => lines.linePos(offset).line;
  const parsed = [
    ...new Composer({ merge: true, stringKeys: true, logLevel: 'error' }).compose(readTokens(file, text, lines)),
  ];

  // After one syntax error, the parser's further errors mostly follow from it.
  const syntaxErrors = parsed.flatMap(({ errors, warnings }) =>
    [...errors, ...warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED')].slice(0, 1),
  );
  if (syntaxErrors.length > 0) {
    throw new UsageError(
      syntaxErrors.map(({ code, message, pos }) => ({
        file,
        line: lineAt(Math.min(pos[0], text.trimEnd().length)),
        message: `This is not valid YAML: ${message.replace(/^With stringKeys, |\.$/g, '')}.`,
        fix: fixes[code] ?? quoteIt,
      })),
    );
  }

  return parsed
    .map((yaml): Document => {
      const find = createLocator(yaml, text);
      const locate = (path: Key[]) => {
        const { offset, ...scalar } = find(path);
        return { line: lineAt(offset), ...scalar };
      };
      return { file, name: '', value: expand(file, yaml, lineAt), locate };
    })
    .filter(({ value }) => value !== null);
}

function expand(file: string, yaml: YamlDocument, lineAt: (offset: number) => number): unknown {
  let value: unknown;
  try {
    value = yaml.toJS({ maxAliasCount: fileLimits.aliases });
  } catch (error) {
    const message = errorMessage(error);
    if (message.startsWith('Excessive')) throw new UsageError({ file, ...tooBig });
    const [stray] = [...findAliasTargets(yaml)].find(([, target]) => !target) ?? [];
    const line = stray?.range ? lineAt(stray.range[0]) : undefined;
    throw new UsageError({ file, line, message: `This is not valid YAML: ${message}.`, fix: quoteIt });
  }
  refuseExcess(file, value);
  return value;
}

/** The parser needs much memory for each value, and the lexer none. */
function refuseManyValues(file: string, text: string): void {
  if (text.length < 2 * fileLimits.values) return;
  let values = 0;
  for (const lexeme of new Lexer().lex(text)) {
    if (lexeme === CST.SCALAR || /^["'[{*]/.test(lexeme)) values++;
    // A key is not a value.
    else if (lexeme === ':') values--;
    if (values <= fileLimits.values) continue;
    throw new UsageError({
      file,
      message: `The file has over ${whole(fileLimits.values)} values.`,
      fix: 'Split it, or use JSONL.',
    });
  }
}

/** Feeds the parser by hand, to refuse endless nesting where it starts, and `Find order #12` read as `Find order`. */
function* readTokens(file: string, text: string, lines: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  let previous = '';
  let afterPlainText = false;
  for (const lexeme of new Lexer().lex(text)) {
    if (previous === CST.SCALAR) afterPlainText = /\p{L}/u.test(lexeme) && !lexeme.endsWith('\n');
    else if (afterPlainText && /^#\d/.test(lexeme))
      throw new UsageError({ file, line: lines.lineStarts.length, ...describeCutText(lexeme) });
    else if (lexeme[0] !== ' ') afterPlainText = false;
    previous = lexeme;
    yield* parser.next(lexeme);
    if (parser.stack.length > fileLimits.depth + 2) {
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
    if (depth > fileLimits.depth) throw new UsageError({ file, ...tooDeep });
    if (++values > fileLimits.values || characters > 4 * fileLimits.megabytes * 2 ** 20)
      throw new UsageError({ file, ...tooBig });
    if (typeof value === 'object' && value) for (const part of Object.values(value)) walk(part, depth + 1);
  };
  walk(root, 0);
}

/** What each alias stands for. `Alias.resolve` walks the whole file on every call. */
function findAliasTargets(yaml: YamlDocument): Map<Alias, unknown> {
  const anchors = new Map<string, unknown>();
  const targets = new Map<Alias, unknown>();
  visit(yaml, {
    Node(_, node) {
      if (isAlias(node)) targets.set(node, anchors.get(node.source));
      else if (node.anchor) anchors.set(node.anchor, node);
    },
  });
  return targets;
}

/** Finds where a part of a YAML document starts, and how a scalar was typed, through aliases and `<<` merges. */
function createLocator(yaml: YamlDocument, source: string) {
  let targets: Map<Alias, unknown> | undefined;

  function follow(node: unknown): unknown {
    if (!isAlias(node)) return node;
    targets ??= findAliasTargets(yaml);
    return targets.get(node);
  }

  function findChild(parent: unknown, key: Key): { start: unknown; value: unknown } | undefined {
    const node = follow(parent);
    if (isSeq(node)) return { start: node.items[Number(key)], value: node.items[Number(key)] };
    if (!isMap(node)) return undefined;
    const pairAt = (name: Key) => node.items.find((pair) => isScalar(pair.key) && pair.key.source === String(name));
    const own = pairAt(key);
    if (own) return { start: own.key, value: own.value };
    const merged = pairAt('<<')?.value;
    return (isSeq(merged) ? merged.items : [merged]).map((source) => findChild(source, key)).find(Boolean);
  }

  return (path: Key[]): { offset: number; text?: string; comment?: string } => {
    let node: unknown = yaml.contents;
    let offset = yaml.contents?.range?.[0] ?? 0;
    for (const key of path) {
      const child = findChild(node, key);
      if (isNode(child?.start)) offset = child.start.range?.[0] ?? offset;
      node = child?.value;
    }
    node = follow(node);
    if (!isScalar(node)) return { offset };
    const end = node.range?.[1] ?? 0;
    const comment = node.type === 'PLAIN' ? /^[ \t]*(#.*)/.exec(source.slice(end, end + 80))?.[1] : undefined;
    return { offset, text: node.source, comment };
  };
}
