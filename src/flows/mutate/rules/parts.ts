import { join } from 'node:path';
import { isScript } from '../../../agents/coding/components/reader.ts';
import type { AgentDefinition } from '../../../core/agent.ts';
import type { HarnessComponents } from '../../../core/components.ts';
import { findNamed } from '../../../core/components.ts';
import type { ToolSpec } from '../../../core/tools.ts';
import type { Key } from '../../../documents/document.ts';
import { getPart } from '../../../documents/document.ts';
import { parseSettings } from '../../../documents/json.ts';
import { readUserFile } from '../../../system/files/read.ts';
import { isMapping } from '../../../text/values.ts';
import type { RuleFiles } from './files.ts';
import type { HarnessRule } from './rule.ts';
import { findLine } from './rule.ts';

// These are the rules that are removed whole: skills, subagents, commands, hooks, MCP servers and tools.

export type AgentRule = Omit<HarnessRule, 'agents'>;

const describe = (name: string, description: unknown) =>
  typeof description === 'string' && description ? `${name}: ${description.trim()}` : name;

/** Finds each handler under `hooks`, which has events, then lists of matchers, and then `hooks` again. */
function* findHooks(value: unknown, path: Key[]): Generator<{ path: Key[]; text: string }> {
  if (typeof value !== 'object' || value === null) return;
  if (!isMapping(value) || !Array.isArray(value.hooks) || typeof path.at(-1) !== 'number') {
    for (const [key, part] of Object.entries(value))
      yield* findHooks(part, [...path, Array.isArray(value) ? Number(key) : key]);
    return;
  }
  const name = [path.at(-2), value.matcher].filter(Boolean).join(' ');
  for (const [index, hook] of value.hooks.entries()) {
    const { command, prompt, url } = isMapping(hook) ? hook : {};
    yield { path: [...path, 'hooks', index], text: describe(name, command ?? prompt ?? url) };
  }
}

/** Lists the parts of a coding CLI's harness. */
export function listHarnessParts(harness: HarnessComponents, agent: AgentDefinition, files: RuleFiles): AgentRule[] {
  const parse = (file: string) => parseSettings(file, files.read(file).text);
  /** `paths` are the places in the file where the entry may be. */
  function findEntry(kind: AgentRule['kind'], text: string, file: string, ...paths: Key[][]): AgentRule[] {
    const document = parse(file);
    const path = paths.find((each) => getPart(document, ...each).value !== undefined);
    if (!path) return [];
    const removal = { of: 'json' as const, from: files.read(file), root: document.value, path };
    return [{ kind, file, line: document.locate(path).line, text, removal }];
  }
  const removeWhole = (kind: AgentRule['kind'], text: string, file: string, ...others: string[]): AgentRule[] => [
    { kind, file, line: 1, text, removal: { of: 'files', files: [file, ...others] } },
  ];

  // An agent cannot start without the subagent that it runs as.
  const { subagent = '' } = agent as { subagent?: string };
  const main = findNamed(
    harness.components.filter(({ kind }) => kind === 'subagent'),
    subagent,
  );
  const components = harness.components
    .filter((component) => !main.includes(component))
    .flatMap(({ kind, name, file, files: others, frontMatter }) => {
      const text = describe(name, frontMatter.description);
      // A skill that is a whole plugin has the manifest, the hooks and the other components among its files.
      const own = others.some((other) => other.includes('.claude-plugin/')) ? [] : others;
      if (file.endsWith('.md')) return removeWhole(kind, text, file, ...own.filter((other) => files.canEdit(other)));
      const key = kind === 'subagent' ? 'agent' : 'command';
      return findEntry(kind, text, file, [key, name], ['commands', name.split(':').at(-1) ?? name]);
    });
  const hooks = harness.settings.flatMap((file) =>
    isScript(file)
      ? removeWhole('hook', file, file)
      : [...findHooks(getPart(parse(file), 'hooks').value, ['hooks'])].flatMap(({ path, text }) =>
          findEntry('hook', text, file, path),
        ),
  );
  const servers = harness.mcpServers
    .filter(({ file }) => harness.settings.includes(file))
    .flatMap(({ name, aliases: [key = name], file }) =>
      findEntry('tool', `${key}: all tools of this MCP server`, file, ['mcpServers', key], ['mcp', key], [key]),
    );
  return [...components, ...hooks, ...servers];
}

/** A tool's place is where the agent's code first spells its name. `fallback` is where the config names its source. */
export function locateTool(
  { name, description }: ToolSpec,
  code: { root: string; files: string[] },
  fallback: { file: string; line: number },
): AgentRule {
  const rule = {
    kind: 'tool' as const,
    text: describe(name, description),
    removal: { of: 'tool' as const, name, description },
  };
  const word = name.replace(/[^\w]/g, '\\$&');
  for (const pattern of [`(?<=name\\W{1,4})${word}['"\`]`, `['"\`]${word}['"\`]`, `(?<=def |function )${word}\\b`]) {
    for (const file of code.files) {
      const text = readUserFile(join(code.root, file), file);
      const offset = text.search(new RegExp(pattern));
      if (offset >= 0) return { ...rule, file, line: findLine(text, offset) };
    }
  }
  return { ...rule, ...fallback };
}
