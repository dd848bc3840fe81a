import { posix } from 'node:path';
import { splitFrontMatter } from '../../../agents/coding/components/reader.ts';
import type { Check } from '../../../core/case.ts';
import { type Document, getPart } from '../../../documents/document.ts';
import { parseJsonLines } from '../../../documents/json.ts';
import { parseDocument } from '../../../documents/parse.ts';
import type { RawCase } from '../../../suite/cases/schema.ts';
import { readChat, requireWholeChat } from './chat.ts';
import type { Assertion, GradingKeys, ImportedCase, Importer, ImportSource } from './importer.ts';
import {
  codingAgent,
  convertAssertion,
  getText,
  hasKey,
  keepPattern,
  listParts,
  NoCounterpart,
  tryConversion,
} from './importer.ts';

interface Grader {
  document: Document;
  /** The text below the front matter, which is the rubric or the pattern. */
  body?: string;
  /** The workspace has files before the agent starts. */
  isSeeded: boolean;
  note(message: string): void;
}

function need(text: string | undefined, key: string): string {
  if (text === undefined) throw new NoCounterpart(`The grader has no \`${key}\`.`);
  return text;
}

function convertRegex({ document, body }: Grader): GradingKeys {
  const flags = getText(document, 'flags')?.replace(/[^ims]/g, '');
  const source = keepPattern(need(getText(document, 'pattern') ?? body, 'pattern'));
  const match = getText(document, 'match') ?? 'contains';
  if (!['contains', 'not_contains', 'count:0'].includes(match))
    throw new NoCounterpart('No check counts the matches of a pattern.');
  const check = { [match === 'contains' ? 'regex' : 'not_regex']: flags ? `(?${flags})${source}` : source };
  const path = getText(document, 'target', 'path');
  const target = getText(document, 'target') ?? 'last_message';
  if (target !== 'last_message') throw new NoCounterpart(`No check matches a pattern in \`${target}\`.`);
  return { checks: [path ? { file: { path, ...check } } : check] };
}

function toCall(document: Document) {
  const name = need(getText(document) ?? getText(document, 'tool'), 'tool');
  const pattern = getText(document, 'input_match');
  return pattern ? { name, arguments: { $regex: keepPattern(pattern) } } : name;
}

/** The pattern with which Claude Code's manual names a skill, with or without its plugin. */
const skillPattern = /^"skill"\\s\*:\\s\*"(?:\((?:\?:)?\[\\w-\]\+:\)\?)?([\w:-]+)"$/;

function convertToolUsed({ document }: Grader): GradingKeys {
  const [min = 1, max] = ['min', 'max']
    .map((key) => getText(document, key))
    .map((text) => (text ? Number(text) : undefined));
  const skill = getText(document, 'tool') === 'Skill' && skillPattern.exec(getText(document, 'input_match') ?? '')?.[1];
  if (max === 0) return { checks: [skill ? { skill_not_used: skill } : { tool_not_called: toCall(document) }] };
  if (max !== undefined || !(min >= 1 && min <= 20))
    throw new NoCounterpart('No check allows a range of calls to one tool.');
  if (skill && min === 1) return { checks: [{ skill_used: skill }] };
  return { checks: Array.from({ length: min }, (): Check => ({ tool_called: toCall(document) })) };
}

const converters: Record<string, (grader: Grader) => GradingKeys> = {
  regex: convertRegex,
  tool_used: convertToolUsed,
  tool_order({ document, note }) {
    note('`tool_order` now also passes if the second tool was called both before and after the first.');
    return { checks: [{ tool_order: ['before', 'after'].map((key) => toCall(getPart(document, key))) }] };
  },
  file_exists({ document, isSeeded, note }) {
    const path = need(getText(document, 'path'), 'path');
    const exists = getPart(document, 'exists').value !== false;
    if (!isSeeded && !/[*?[{]/.test(path)) return { checks: [{ file: exists ? path : { path, exists } }] };
    if (isSeeded) note('`file_exists` now counts a file that the agent changed, as well as one that it created.');
    return { checks: [{ diff: { [exists ? 'touches' : 'not_touches']: [path] } }] };
  },
  llm({ document, body }) {
    const criteria = need(getText(document, 'criteria') ?? body, 'criteria').trim();
    const path = getText(document, 'focus', 'path');
    const focus = getText(document, 'focus') ?? 'last_message';
    if (path) return { rubric: [`About the file ${path}: ${criteria}`], judge_reads: 'actions' };
    return {
      rubric: [criteria],
      judge_reads: focus === 'last_message' ? undefined : focus === 'files' ? 'actions' : 'trace',
    };
  },
};

/** A case passes only if all its graders pass, so their weights decide nothing. */
function convertGrader(source: ImportSource, document: Document, isSeeded: boolean, body?: string): Assertion {
  source.noteOtherKeys(
    document,
    'name description type weight arm pattern flags match target tool input_match min max before after path exists criteria focus baseline_file',
  );
  return convertAssertion(document, () => {
    const type = need(getText(document, 'type'), 'type');
    const convert = Object.hasOwn(converters, type) && converters[type];
    if (!convert) throw new NoCounterpart(`A grader of the type \`${type}\` has no counterpart.`);
    return convert({ document, body: body || undefined, isSeeded, note: (message) => source.note(document, message) });
  });
}

/** A folder is a case if it has a case.yaml, or a prompt.md with graders. What lies inside a case belongs to it. */
function listCaseFolders(paths: string[]): string[] {
  const all = new Set(paths);
  const folders = paths.flatMap((path) => {
    const [, folder = '', name] = /^(.*\/)?(case\.yaml|graders\/[^/]+\.md)$/.exec(path) ?? [];
    return name === 'case.yaml' || (name && all.has(`${folder}prompt.md`)) ? folder : [];
  });
  const outermost = [...new Set(folders)].filter(
    (folder) => !folders.some((other) => other !== folder && folder.startsWith(other)),
  );
  return outermost.map((folder) => folder.slice(0, -1) || '.');
}

const findEvalFolder = (folder: string) => /^((?:.*\/)?evals)\//.exec(folder)?.[1] ?? posix.dirname(folder);

function readMarkdown(source: ImportSource, file: string): { head: Document; body: string } {
  const text = source.isFile(file) ? source.read(file) : '';
  const { block, source: head } = splitFrontMatter(text);
  // The line of dashes is left blank, so that the keys keep their line numbers.
  return { head: parseDocument(file, `\n${head}`), body: text.slice(block.length).trim() };
}

/** A mock that is left out would start the real server, so the case comes across only with all its mocks. */
function readMocks(source: ImportSource, folder: string, assertions: Assertion[]): RawCase['mocks'] {
  const mocks: NonNullable<RawCase['mocks']> = {};
  for (const file of [findEvalFolder(folder), folder].flatMap((parent) => source.list(parent, 'mocks/*/*.md'))) {
    const { head, body } = readMarkdown(source, file);
    if (getText(head, 'type') === 'agent' || /\{\{(input\.|file:)/.test(body)) {
      throw new NoCounterpart(`The mock ${file} makes its result from the call, and a case's \`mocks\` are fixed.`);
    }
    if (hasKey(head, 'expect')) {
      assertions.push(
        convertAssertion(getPart(head, 'expect'), () => {
          throw new NoCounterpart("A mock's `expect` has no counterpart. Write a `tool_called` check.");
        }),
      );
    }
    const [server, name] = [posix.dirname(file), posix.basename(file, '.md')];
    const listing = source.isFile(`${server}/_tools.json`) && source.parse(`${server}/_tools.json`);
    const tool = listing ? listParts(listing, 'tools').find((one) => getText(one, 'name') === name) : undefined;
    mocks[posix.basename(server)] = {
      ...mocks[posix.basename(server)],
      [name]: {
        [getPart(head, 'error').value === true ? 'error' : 'result']: body,
        description: tool && getText(tool, 'description'),
        input_schema: tool && Object(tool.value).inputSchema,
      },
    };
  }
  return Object.keys(mocks).length > 0 ? mocks : undefined;
}

function readContext(source: ImportSource, folder: string, context: Document) {
  source.noteOtherKeys(context, 'scaffold_script history_file add_dirs');
  const [script, history] = ['scaffold_script', 'history_file'].map((key) => {
    const name = getText(context, key);
    const file = name && posix.join(folder, name);
    return file ? { file, text: source.read(file) } : undefined;
  });
  if (script && /\$\{?(0|BASH_SOURCE)\b/.test(script.text)) {
    throw new NoCounterpart(
      'The scaffold script reads files beside it, which `setup` cannot reach. Make them a `workspace`.',
    );
  }
  if (script) {
    source.note(
      getPart(context, 'scaffold_script'),
      'The scaffold script is now `setup`, which every run executes outside the sandbox. Read it first.',
    );
  }
  const lines = history
    ? parseJsonLines(history.file, history.text).flatMap((line) => getPart(line, 'message').value ?? [])
    : [];
  const files = listParts(context, 'add_dirs').flatMap(({ value }) => source.list(posix.join(folder, `${value}`)));
  if (files.some((file) => posix.relative(folder, file).startsWith('..')))
    throw new NoCounterpart("`add_dirs` leads out of the case's folder.");
  return {
    keys: { setup: script && ['bash', '-c', script.text], messages: requireWholeChat(readChat(lines)).messages },
    files: new Map(files.map((file) => [posix.relative(folder, file), source.locate(file)])),
  };
}

const caseKeys = 'schema_version name description tags plugins runs expected_outcome';

function readCase(source: ImportSource, folder: string): ImportedCase {
  const yamlFile = posix.join(folder, 'case.yaml');
  const yaml = parseDocument(yamlFile, source.isFile(yamlFile) ? source.read(yamlFile) : '');
  const { head, body } = readMarkdown(source, posix.join(folder, 'prompt.md'));
  const [execution, context] = [getPart(yaml, 'execution'), getPart(yaml, 'context')];
  source.noteOtherKeys(head, `${caseKeys} max_turns allowed_tools model timeout_seconds`);
  source.noteOtherKeys(yaml, `${caseKeys} execution context graders`);
  source.noteOtherKeys(execution, 'prompt max_turns allowed_tools model timeout_seconds');
  const findOwner = (key: string) => [head, execution].find((owner) => hasKey(owner, key)) ?? yaml;
  const text = (key: string) => getText(findOwner(key), key);
  const list = (key: string) => listParts(findOwner(key), key).map(({ value }) => `${value}`);
  for (const key of ['model', 'timeout_seconds', 'runs', 'plugins'].filter((one) => hasKey(findOwner(one), one))) {
    source.note(
      getPart(findOwner(key), key),
      'The model, the plugins, the time limit and the number of runs now come from passbar.yaml.',
    );
  }

  const isSeeded = hasKey(context, 'scaffold_script', 'add_dirs');
  const assertions = [
    ...listParts(yaml, 'graders').map((grader) => convertGrader(source, grader, isSeeded)),
    ...source.list(folder, 'graders/*.md').map((file) => {
      const grader = readMarkdown(source, file);
      return convertGrader(source, grader.head, isSeeded, grader.body);
    }),
  ];
  const { value: prepared, lost } = tryConversion(() => ({
    mocks: readMocks(source, folder, assertions),
    ...readContext(source, folder, context),
  }));
  const name = text('name') ?? posix.basename(folder);
  const keys = {
    ...prepared?.keys,
    mocks: prepared?.mocks,
    prompt: body || text('prompt'),
    allowed_tools: list('allowed_tools'),
    max_turns: Number(text('max_turns')) || undefined,
    tags: list('tags'),
    description: [text('description'), text('expected_outcome')].filter(Boolean).join('\n') || undefined,
  };
  const place = { file: body ? head.file : yamlFile, line: 1 };
  return {
    place,
    name,
    title: name,
    identity: [name, keys.prompt],
    keys,
    assertions,
    agent: codingAgent,
    files: prepared?.files,
    lost,
  };
}

export const pluginEvalImporter: Importer = {
  name: 'claude plugin eval',
  find: (paths) => [...new Set(listCaseFolders(paths).map(findEvalFolder))],
  recognizes: (source) => source.isFolder(source.path),
  read: async (source) => listCaseFolders(source.list(source.path)).map((folder) => readCase(source, folder)),
};
