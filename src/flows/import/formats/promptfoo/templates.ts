import { posix } from 'node:path';
import nunjucks from 'nunjucks';
import { AttemptError, errorMessage, UsageError } from '../../../../core/errors.ts';
import { type Document, getPart, showJson } from '../../../../documents/document.ts';
import { withinRegexLimit } from '../../../../text/pattern.ts';
import { isMapping } from '../../../../text/values.ts';
import { type ImportSource, NoCounterpart, tryConversion } from '../importer.ts';
import { findFiles, isFileUrl, readFileValue, resolveValue } from './files.ts';

export type Variables = Record<string, unknown>;

const toSet = (words: string) => new Set(words.split(/\s+/));

// Nunjucks compiles a template to JavaScript, and has no sandbox. So a template is rendered only if all its syntax is on
// these lists. They have no way to call a function, to reach a prototype, or to put text into the generated code.
const safeNodes =
  toSet(`Root NodeList Output TemplateData Literal Symbol Group Array LookupVal Filter If InlineIf For Set Is In
  And Or Not Compare CompareOperand Add Sub Mul Div FloorDiv Mod Neg Pos Concat`);
const safeFilters =
  toSet(`abs capitalize d default dump e escape first float indent int join last length list load lower
  replace reverse round safe string striptags title trim truncate upper urlencode wordcount`);
const isSafeName = (name: unknown) =>
  /^[\p{L}\p{N}_$]+$/u.test(`${name}`) && !/^(constructor|prototype|__.*)$/.test(`${name}`);

interface TemplateNode {
  typename: string;
  [field: string]: unknown;
}

const isNode = (value: unknown): value is TemplateNode => typeof Object(value).typename === 'string';

const isName = (node: unknown): boolean =>
  isNode(node) && (node.typename === 'Array' ? (node.children as unknown[]).every(isName) : node.typename === 'Symbol');

function isSafe({ typename, value, name, val, right, targets }: TemplateNode): boolean {
  if (typename === 'Symbol') return isSafeName(value);
  if (typename === 'Literal') return typeof value !== 'object' || value === null;
  if (typename === 'Filter') return safeFilters.has(Object(name).value);
  if (typename === 'LookupVal')
    return Object(val).typename === 'Literal' && isSafeName(`${Object(val).value}`.replace(/[ -]/g, ''));
  const names = { For: [name], Set: targets as unknown[], Is: [right] }[typename] ?? [];
  return safeNodes.has(typename) && names.every(isName);
}

const listNodes = (value: unknown): TemplateNode[] =>
  Array.isArray(value) ? value.flatMap(listNodes) : isNode(value) ? [value, ...listNodes(Object.values(value))] : [];

const environment = new nunjucks.Environment([], { autoescape: false }).addFilter('load', (text) => JSON.parse(text));
const { parser } = nunjucks as unknown as { parser: { parse(template: string): unknown } };

function compile(text: string) {
  const nodes = listNodes(parser.parse(text));
  const unsafe = nodes.find((node) => !isSafe(node));
  if (unsafe) {
    const what =
      unsafe.typename === 'Filter'
        ? `the filter \`${Object(unsafe.name).value}\``
        : 'a call, an include or other syntax';
    throw new NoCounterpart(`The template uses ${what} that could run code, so it is not rendered.`);
  }
  const names = nodes.flatMap(({ typename, value }) => (typename === 'Symbol' ? `${value}` : []));
  return { names, template: new nunjucks.Template(text, environment) };
}

export const hasTemplateSyntax = (text: string): boolean => /\{[{%#]/.test(text);

/** Stands for a variable whose value cannot be imported. Only a template that uses it fails. */
class UnknownValue {
  readonly reason: string;

  constructor(reason: string) {
    this.reason = reason;
  }
}

/** Renders a template as promptfoo does. `onlyIfDefined` keeps text such as `{{x}}` when there is no such variable. */
export function renderTemplate(
  source: ImportSource,
  text: string,
  variables: Variables,
  onlyIfDefined = false,
): string {
  // promptfoo takes a text with a tag that is never closed as plain text.
  if (!hasTemplateSyntax(text) || (/(\{%[^%]*|\{\{[^}]*|\{#[^#]*)$/m.test(text) && !/\{%\s*raw/.test(text)))
    return text;
  const placeholders = onlyIfDefined ? [...text.matchAll(/\{\{\s*([A-Za-z_]\w*)/g)] : [];
  if (placeholders.some(([, name = '']) => variables[name] === undefined)) return text;
  try {
    const { names, template } = compile(text);
    const unknown = names.map((name) => variables[name]).find((value) => value instanceof UnknownValue);
    if (unknown) throw new NoCounterpart(unknown.reason);
    const render = () => template.render(variables);
    const rendered = /\{%|\|/.test(text) ? withinRegexLimit('A template', render) : render();
    if (rendered.length > text.length) source.grow(rendered.length);
    return rendered;
  } catch (error) {
    if (error instanceof NoCounterpart || error instanceof UsageError) throw error;
    if (error instanceof AttemptError) {
      const message = `The template ${showJson(text)} takes too long to render.`;
      throw new UsageError({ file: source.path, message, fix: 'Make its loops shorter.' });
    }
    throw new NoCounterpart(`The template does not render: ${errorMessage(error).split('\n').at(-1)?.trim()}.`);
  }
}

/** `vars` is a mapping, or the paths of files that each have one. */
export function readVariables(source: ImportSource, test: Document): Variables {
  const parts = [resolveValue(source, getPart(test, 'vars')) ?? []].flat();
  const read = (part: unknown) =>
    isMapping(part) ? [part] : findFiles(source, `${part}`, test.file).map((file) => source.parse(file).value);
  return Object.assign({}, ...parts.flatMap(read));
}

const maxCombinations = 10_000;

/** A list of texts, or a glob, makes one test for each of its values. */
export function expandVariables(source: ImportSource, variables: Variables, from: string): Variables[] {
  return Object.entries(variables).reduce<Variables[]>(
    (combinations, [name, value]) => {
      const matches =
        isFileUrl(value) && /[*?{]/.test(value) && tryConversion(() => findFiles(source, value, from)).value;
      const files = matches
        ? matches.map((file) => `file://${posix.relative(posix.dirname(source.path), file)}`)
        : [value];
      const values = Array.isArray(value) && typeof value[0] === 'string' ? value : files;
      if (combinations.length * values.length > maxCombinations)
        throw new NoCounterpart('The variables make over 10,000 tests.');
      return combinations.flatMap((combination) => values.map((one) => ({ ...combination, [name]: one })));
    },
    [{}],
  );
}

function loadVariable(source: ImportSource, value: unknown, from: string): unknown {
  if (typeof value !== 'string') return value;
  if (value.startsWith('package:')) throw new NoCounterpart(`${value} is code, which an import never runs.`);
  if (!isFileUrl(value)) return value.replace(/\n$/, '');
  if (/\.ya?ml$/.test(value)) return JSON.stringify(readFileValue(source, value, from));
  return source.read(findFiles(source, value, from)[0] ?? '').trim();
}

const orUnknown = (get: () => unknown) => {
  const { value, lost } = tryConversion(get);
  return lost ? new UnknownValue(lost) : value;
};

/** Reads the files that variables name, and renders the variables that use others. `stored` are set while promptfoo runs. */
export function loadVariables(source: ImportSource, written: Variables, from: string, stored: string[]): Variables {
  const earlierAnswer = new UnknownValue(
    'The template uses the answer to an earlier test. Write the tests as the `turns` of one case.',
  );
  let variables: Variables = {
    env: new UnknownValue('The template reads an environment variable, whose value is never written into a case.'),
    ...Object.fromEntries(['_conversation', ...stored].map((name) => [name, earlierAnswer])),
    ...Object.fromEntries(
      Object.entries(written).map(([name, value]) => [name, orUnknown(() => loadVariable(source, value, from))]),
    ),
  };
  // A variable may use one that uses another.
  for (let round = 0; round < 3; round++) {
    const known = variables;
    const render = (value: unknown) =>
      typeof value === 'string' ? orUnknown(() => renderTemplate(source, value, known, true)) : value;
    variables = Object.fromEntries(Object.entries(known).map(([name, value]) => [name, render(value)]));
  }
  return variables;
}
