import nunjucks from 'nunjucks';
import { errorMessage } from '../../../../core/errors.ts';
import { NoCounterpart } from '../importer.ts';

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
export class UnknownValue {
  readonly reason: string;

  constructor(reason: string) {
    this.reason = reason;
  }
}

/** Renders a template as promptfoo does. `onlyIfDefined` keeps text such as `{{x}}` when there is no such variable. */
export function renderTemplate(text: string, variables: Variables, onlyIfDefined = false): string {
  // promptfoo takes a text with a tag that is never closed as plain text.
  if (!hasTemplateSyntax(text) || (/(\{%[^%]*|\{\{[^}]*|\{#[^#]*)$/m.test(text) && !/\{%\s*raw/.test(text)))
    return text;
  const placeholders = onlyIfDefined ? [...text.matchAll(/\{\{\s*([A-Za-z_]\w*)/g)] : [];
  if (placeholders.some(([, name = '']) => variables[name] === undefined)) return text;
  try {
    const { names, template } = compile(text);
    const unknown = names.map((name) => variables[name]).find((value) => value instanceof UnknownValue);
    if (unknown) throw new NoCounterpart(unknown.reason);
    return template.render(variables);
  } catch (error) {
    if (error instanceof NoCounterpart) throw error;
    throw new NoCounterpart(`The template does not render: ${errorMessage(error).split('\n').at(-1)?.trim()}.`);
  }
}
