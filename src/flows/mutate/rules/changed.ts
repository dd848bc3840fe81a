import { join, posix } from 'node:path';
import { splitFrontMatter } from '../../../agents/coding/components/reader.ts';
import { UsageError } from '../../../core/errors.ts';
import type { Change } from '../../../core/harness.ts';
import { memoize } from '../../../core/memoize.ts';
import type { Suite } from '../../../core/suite.ts';
import { getPart } from '../../../documents/document.ts';
import { parseSettings } from '../../../documents/json.ts';
import { normalizeSpace } from '../../../models/scripted/script.ts';
import { configPath, peekConfig } from '../../../suite/config/config.ts';
import { readUserFile } from '../../../system/files/read.ts';
import { splitTemplate } from './collect.ts';
import { isProseFile } from './files.ts';
import type { HarnessRule } from './rule.ts';
import { splitRules } from './split.ts';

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
