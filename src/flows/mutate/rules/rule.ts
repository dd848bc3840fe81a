import type { AgentDefinition } from '../../../core/agent.ts';
import type { RulePlace } from '../../../core/mutation.ts';
import type { Key } from '../../../documents/document.ts';
import type { FileEdits } from '../../../project/checkout.ts';
import type { Span } from './split.ts';
import { removeSpans, splitRules } from './split.ts';

/** A file that rules are cut out of. */
export interface RuleFile {
  /** The file and the links to it. All of them get the edited text. */
  names: string[];
  text: string;
  lineEnd: string;
}

/** What is taken out of the harness with a rule. */
export type Removal =
  | { of: 'text'; from: RuleFile; span: Span }
  | { of: 'json'; from: RuleFile; root: unknown; path: Key[] }
  | { of: 'files'; files: string[] }
  | { of: 'prompt'; span: Span }
  | { of: 'request' }
  | { of: 'tool'; name: string; description?: string };

/** A part of the harness that can be removed by itself. */
export interface HarnessRule extends RulePlace {
  /** The agents that have it. */
  agents: string[];
  removal: Removal;
}

export const findLine = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

function removePaths(value: unknown, paths: Key[][]): unknown {
  if (paths.length === 0 || typeof value !== 'object' || value === null) return value;
  const kept = Object.entries(value).flatMap(([key, part]) => {
    const below = paths.filter(([first]) => String(first) === key).map((path) => path.slice(1));
    return below.some((path) => path.length === 0) ? [] : [[key, removePaths(part, below)]];
  });
  return Array.isArray(value) ? kept.map(([, part]) => part) : Object.fromEntries(kept);
}

const pick = <Of extends Removal['of']>(rules: HarnessRule[], of: Of) =>
  rules.flatMap(({ removal }) => (removal.of === of ? [removal as Extract<Removal, { of: Of }>] : []));

/** Returns the edits that remove these rules from the files. */
export function removeFromFiles(rules: HarnessRule[]): FileEdits {
  const edits = new Map<string, string | null>();
  const write = ({ names, lineEnd }: RuleFile, text: string) => {
    for (const name of names) edits.set(name, text.replaceAll('\n', lineEnd));
  };
  const [texts, values] = [pick(rules, 'text'), pick(rules, 'json')];
  for (const file of new Set(texts.map(({ from }) => from))) {
    write(
      file,
      removeSpans(
        file.text,
        texts.flatMap(({ from, span }) => (from === file ? span : [])),
      ),
    );
  }
  for (const [file, root] of new Map(values.map(({ from, root }) => [from, root]))) {
    const paths = values.filter(({ from }) => from === file).map(({ path }) => path);
    write(file, `${JSON.stringify(removePaths(root, paths), null, 2)}\n`);
  }
  for (const file of pick(rules, 'files').flatMap(({ files }) => files)) edits.set(file, null);
  return edits;
}

/** Returns the agent's definition without these rules. */
export function removeFromAgent(name: string, agent: AgentDefinition, rules: HarnessRule[]): AgentDefinition {
  const own = rules.filter(({ agents }) => agents.includes(name));
  const [spans, tools] = [pick(own, 'prompt').map(({ span }) => span), pick(own, 'tool').map((tool) => tool.name)];
  return {
    ...agent,
    ...(spans.length > 0 && { prompt: removeSpans(agent.prompt ?? '', spans) }),
    ...(tools.length > 0 && { hidden_tools: tools }),
  };
}

/** A rule may contain a time or an id, which differs in each request. */
export const maskNumbers = (text: string): string => text.replace(/[\w-]*\d[\w-]*/g, '0');

/** Takes rules out of a system prompt, and adds those that it had to `met`. */
export function removeFromPrompt(sent: string, rules: HarnessRule[], met: Set<HarnessRule>): string {
  const prompt = sent.replace(/\r\n?/g, '\n');
  const parts = splitRules(prompt).map((span) => ({ ...span, text: prompt.slice(span.start, span.end) }));
  function findSpans({ text }: HarnessRule): Span[] {
    const same = parts.filter((part) => part.text === text);
    if (same.length > 0) return same;
    // With other text around it, a prompt may be split in other places.
    const start = prompt.indexOf(text);
    if (start >= 0) return [{ start, end: start + text.length }];
    const alike = parts.filter((part) => maskNumbers(part.text) === maskNumbers(text));
    return alike.length === 1 ? alike : [];
  }
  const spans: Span[] = [];
  for (const rule of rules) {
    const found = findSpans(rule);
    if (found.length > 0) met.add(rule);
    spans.push(...found.filter((one) => !spans.some(({ start, end }) => start < one.end && one.start < end)));
  }
  return spans.length > 0 ? removeSpans(prompt, spans) : sent;
}
