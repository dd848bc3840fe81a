import { join, posix } from 'node:path';
import { splitFrontMatter } from '../../../agents/coding/components/reader.ts';
import type { AgentDefinition } from '../../../core/agent.ts';
import { UsageError } from '../../../core/errors.ts';
import type { Change } from '../../../core/harness.ts';
import { memoize } from '../../../core/memoize.ts';
import type { Suite } from '../../../core/suite.ts';
import type { GivenTool } from '../../../core/tools.ts';
import { getPart } from '../../../documents/document.ts';
import { parseSettings } from '../../../documents/json.ts';
import { parseDocument } from '../../../documents/parse.ts';
import { normalizeSpace } from '../../../models/scripted/script.ts';
import { openHarness } from '../../../project/harness.ts';
import { findPromptGaps } from '../../../suite/cases/prompt.ts';
import { configPath, peekConfig } from '../../../suite/config/config.ts';
import { listHarnessComponents } from '../../../suite/harness/names.ts';
import { readUserFile } from '../../../system/files/read.ts';
import { isCodeFile } from '../../../system/imports/follow.ts';
import { createGlobMatcher } from '../../../text/globs.ts';
import { isProseFile, isRepositoryFile, listTextFiles, RuleFiles } from './files.ts';
import type { AgentRule } from './parts.ts';
import { listHarnessParts, locateTool } from './parts.ts';
import type { HarnessRule } from './rule.ts';
import { findLine } from './rule.ts';
import { splitRules } from './split.ts';

interface RuleSelection {
  agents: string[];
  /** Only the rules in the files that these globs match. */
  files?: string[];
  /** Files in which a run may find more rules. */
  sources?: string[];
  listTools(agent: string): Promise<GivenTool[]>;
}

function listTextRules(file: string, files: RuleFiles): AgentRule[] {
  const from = files.read(file);
  return splitRules(from.text).map((span) => ({
    kind: 'text',
    file: from.names[0] ?? file,
    line: findLine(from.text, span.start),
    text: from.text.slice(span.start, span.end),
    removal: { of: 'text', from, span },
  }));
}

/** The words around a placeholder are no rule, because the case's question would be removed with them. */
function splitTemplate({ type, prompt = '' }: AgentDefinition) {
  const hasPlaceholder = (text: string) => findPromptGaps({ type, prompt: text }, []).unfilled.length > 0;
  return splitRules(prompt, hasPlaceholder).map((span) => ({ span, text: prompt.slice(span.start, span.end) }));
}

/** YAML may fold and escape the template, so each rule is found in the config by its first words. */
function listTemplateRules(agent: AgentDefinition, file: string, config: string, keyLine: number): AgentRule[] {
  let offset = config.split('\n', keyLine - 1).join('\n').length;
  return splitTemplate(agent).map(({ span, text }) => {
    const words = (text.match(/[\p{L}\p{N}]+/gu) ?? []).slice(0, 4).join('[^\\p{L}\\p{N}]+');
    const found = config.slice(offset + 1).search(new RegExp(words, 'u'));
    if (found >= 0) offset += found + 1;
    return {
      kind: 'text',
      file,
      line: Math.max(keyLine, findLine(config, offset)),
      text,
      removal: { of: 'prompt', span },
    };
  });
}

/** Lists the rules of these agents' harnesses, and the text files that were not split into rules. */
export async function collectRules(
  suite: Suite,
  selection: RuleSelection,
): Promise<{ rules: HarnessRule[]; leftOut: string[] }> {
  const { project, config, root } = suite;
  const files = new RuleFiles(project);
  const configFile = configPath(suite.dir);
  const configText = files.read(configFile).text;
  const document = parseDocument(configFile, configText);
  const globs = selection.files?.length ? selection.files : undefined;
  const isSelected = globs ? createGlobMatcher(globs, project.prefix) : () => true;
  const isNamed = globs?.some((glob) => !glob.startsWith('!')) ? isSelected : () => false;
  const rules = new Map<string, HarnessRule>();
  const [seen, tried] = [new Set<string>(), new Set<string>()];

  for (const name of selection.agents) {
    const agent = config.agents[name] as AgentDefinition;
    const { prompts, others } = listTextFiles(suite, agent);
    const texts = [...prompts.filter(isSelected), ...others.filter(isNamed)].filter((file) => files.canEdit(file));
    for (const file of [...prompts, ...others].filter(isSelected)) seen.add(file);
    for (const file of texts) tried.add(file);
    const components = listHarnessComponents(project, agent);
    const code = { root, files: openHarness(project, agent).loaded.filter(isCodeFile) };
    const locate = (...path: string[]) => document.locate(['agents', name, ...path]).line;
    const tools = ([configFile, ...code.files].some(isSelected) ? await selection.listTools(name) : []).map(
      ({ tool, source }) => locateTool(tool, code, { file: configFile, line: locate(...source) }),
    );
    const found = [
      ...texts.flatMap((file) => listTextRules(file, files)),
      ...[
        ...listTemplateRules(agent, configFile, configText, locate('prompt')),
        ...(components ? listHarnessParts(components, agent, files).filter(({ file }) => files.canEdit(file)) : []),
        ...tools,
      ].filter(({ file }) => isSelected(file)),
    ];
    for (const rule of found) {
      // Agents may share a file, and then they share its rules.
      const { removal } = rule;
      const key = JSON.stringify([rule.kind, rule.file, rule.line, rule.text, 'span' in removal && removal.span]);
      const known = rules.get(key) ?? { ...rule, agents: [] };
      rules.set(key, { ...known, agents: [...new Set([...known.agents, name])] });
    }
  }

  const places = [...(selection.sources ?? []), ...tried, ...[...rules.values()].map(({ file }) => file)];
  const unmatched = globs?.find(
    (glob) => !glob.startsWith('!') && !places.some(createGlobMatcher([glob], project.prefix)),
  );
  if (unmatched !== undefined) {
    const fix = 'Name a prompt, a skill or a file of tools or hooks, by its path from the project root.';
    throw new UsageError({ message: `${unmatched} matches no harness file that has rules.`, fix });
  }
  return {
    rules: [...rules.values()],
    leftOut: [...seen].filter((file) => !tried.has(file) && !isRepositoryFile(file)),
  };
}

/** Keeps the rules that a change adds or edits. A rule that it only moves or wraps anew is not among them. */
export async function keepChangedRules(suite: Suite, rules: HarnessRule[], change: Change): Promise<HarnessRule[]> {
  const configFile = configPath(suite.dir);
  const changed = new Set(change.changed.flatMap((file) => [file, ...suite.project.aliases(file).flat()]));
  const readBefore = memoize(async (file: string) => ((await change.read(file)) ?? '').replace(/\r\n?/g, '\n'));
  const readNow = (file: string) => readUserFile(join(suite.root, file), file);
  const agentsBefore = changed.has(configFile)
    ? (peekConfig(await readBefore(configFile))?.agents ?? {})
    : suite.config.agents;

  const known = new Set(
    Object.values(agentsBefore).flatMap((agent) => splitTemplate(agent).map(({ text }) => normalizeSpace(text))),
  );
  const ruleFiles = new Set(rules.flatMap(({ file, removal }) => (removal.of === 'text' ? file : [])));
  for (const file of changed) {
    const isGone = isProseFile(file) && ![...suite.project.paths, ...suite.project.outside].includes(file);
    const text = ruleFiles.has(file) || isGone ? await readBefore(file) : '';
    for (const { start, end } of text ? splitRules(text) : []) known.add(normalizeSpace(text.slice(start, end)));
  }

  async function isChanged({ kind, file, text, agents, removal }: HarnessRule): Promise<boolean> {
    // A hook does what its script does.
    if (kind === 'hook' && [...changed].some((path) => text.includes(`/${posix.basename(path)}`))) return true;
    if (!changed.has(file)) return false;
    const before = await readBefore(file);
    switch (removal.of) {
      case 'text':
      case 'prompt':
      case 'request':
        return !known.has(normalizeSpace(text));
      case 'files':
        // The rules in the body of a skill are tried by themselves.
        return before === '' || splitFrontMatter(before).block !== splitFrontMatter(readNow(file)).block;
      case 'json': {
        const now = getPart(parseSettings(file, removal.from.text), ...removal.path).value;
        const matcher =
          kind === 'hook' &&
          getPart(parseSettings(file, removal.from.text), ...removal.path.slice(0, -2), 'matcher').value;
        const earlier = readJson(file, before);
        return [now, matcher || '', removal.path.findLast((key) => key !== 'hooks' && typeof key === 'string')].some(
          (part) => part && !earlier.includes(JSON.stringify(part)),
        );
      }
      case 'tool': {
        const listSources = (definition: object | undefined) =>
          JSON.stringify(Object.entries(definition ?? {}).filter(([key]) => /^(tools|mcp_servers)$/.test(key)));
        if (file === configFile)
          return agents.some((name) => listSources(agentsBefore[name]) !== listSources(suite.config.agents[name]));
        return [removal.name, removal.description].some(
          (part) => part && readNow(file).includes(part) && !before.includes(part),
        );
      }
    }
  }
  const verdicts = await Promise.all(rules.map(isChanged));
  return rules.filter((_, index) => verdicts[index]);
}

/** Returns settings as JSON with no white space. A file that did not parse had no rules. */
function readJson(file: string, text: string): string {
  try {
    return JSON.stringify(parseSettings(file, text).value);
  } catch (error) {
    if (error instanceof UsageError) return '';
    throw error;
  }
}
