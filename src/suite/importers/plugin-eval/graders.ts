import type { Check } from '../../../core/case.ts';
import { type Document, getPart } from '../../../documents/document.ts';
import { type Assertion, convertAssertion, type GradingKeys, keepPattern, NoCounterpart } from '../importer.ts';
import { getText, type ImportSource } from '../source.ts';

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
export function convertGrader(source: ImportSource, document: Document, isSeeded: boolean, body?: string): Assertion {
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
