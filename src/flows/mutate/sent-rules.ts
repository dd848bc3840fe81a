import { join } from 'node:path';
import pLimit from 'p-limit';
import type { AgentDefinition } from '../../core/agent.ts';
import type { Case } from '../../core/case.ts';
import type { Change } from '../../core/harness.ts';
import { memoize } from '../../core/memoize.ts';
import type { Reason } from '../../core/reason.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import { parseDocument } from '../../documents/parse.ts';
import { normalizeSpace } from '../../models/scripted/script.ts';
import { openHarness } from '../../project/harness.ts';
import { createRedactor } from '../../runner/redact.ts';
import type { Runner } from '../../runner/runner.ts';
import { buildPrompt } from '../../suite/cases/prompt.ts';
import { configPath } from '../../suite/config/config.ts';
import { readText } from '../../system/files/read.ts';
import { isCodeFile } from '../../system/imports/follow.ts';
import { count } from '../../text/figures.ts';
import { createGlobMatcher } from '../../text/globs.ts';
import { shorten } from '../../text/wording.ts';
import { describeEstimate } from '../run/open-run.ts';
import type { MutationPlan, RuleOptions } from './plan.ts';
import { listReachedCases } from './plan.ts';
import { listSourceFiles, listTextFiles } from './rules/files.ts';
import type { Source } from './rules/locate.ts';
import { openSources } from './rules/locate.ts';
import type { HarnessRule } from './rules/rule.ts';
import { splitRules } from './rules/split.ts';
import { sizeSearch } from './search.ts';

// Finds rules in the system prompt that a program sends to its model, which covers prompts that live in code.

/** Makes one attempt, and returns the rules of each system prompt in it. A text says why they could not be seen. */
async function watchAttempt({ project, config }: Suite, runner: Runner, testCase: Case): Promise<string[] | string> {
  const prompts = new Set<string>();
  const editSystem = (text: string) => {
    // The Claude Agent SDK sends this line as a part of the prompt.
    if (!text.startsWith('x-anthropic-billing-header')) prompts.add(text.replace(/\r\n?/g, '\n'));
    return text;
  };
  const agents = { [testCase.agent]: config.agents[testCase.agent] as AgentDefinition };
  const side = runner.on('system prompt', async () => ({ project, agents, editSystem }), { required: true });
  await side.measure([[testCase, 1]]).finally(() => runner.release(side));
  const last = side.attempts(testCase.id).at(-1);
  if (prompts.size === 0 && !last) return 'The run stopped first.';
  if (prompts.size === 0 && last?.outcome === 'error')
    return `The case ${testCase.id} ended in an error: ${shorten(last.reason ?? '', 200)}`;
  const texts = [...prompts].flatMap((text) => splitRules(text).map(({ start, end }) => text.slice(start, end)));
  return [...new Set(texts)];
}

async function readSources(files: string[], read: Change['read']): Promise<Source[]> {
  // A larger file is generated, or is data.
  const longest = 300_000;
  const sources = await pLimit(16).map(files, async (file) => ({
    file,
    text: (await read(file).catch(() => '')) ?? '',
  }));
  return sources.filter(({ text }) => text.length < longest);
}

/** Leaves out the texts that a file of rules gives. One that is found nowhere stands at the agent's entry in the config. */
async function placeRules(suite: Suite, { rules }: MutationPlan, testCase: Case, texts: string[]) {
  const agent = suite.config.agents[testCase.agent] as AgentDefinition;
  const read = (file: string) => readText(join(suite.root, file));
  const named = rules.flatMap(({ file, removal }) => (removal.of === 'text' ? file : []));
  const given = new Set([...listTextFiles(suite, agent).prompts, ...named]);
  const sources = listSourceFiles(suite, agent);
  const { loaded } = openHarness(suite.project, agent);
  const findLikely = openSources(await readSources([...given, ...loaded.filter(isCodeFile)], read));
  const openAll = memoize(async () => openSources(await readSources(sources, read)));
  const configFile = configPath(suite.dir);
  const { line } = parseDocument(configFile, (await read(configFile)) ?? '').locate(['agents', testCase.agent]);
  const question = normalizeSpace(buildPrompt(agent, testCase));

  const placed: { rule: HarnessRule; share?: number }[] = [];
  for (const text of texts) {
    const likely = findLikely(text);
    const other = likely?.share === 1 ? undefined : (await openAll())(text);
    const place = (other?.share ?? 0) > (likely?.share ?? 0) ? other : likely;
    // A program may put the case's own words into its system prompt.
    if (place ? given.has(place.file) : question.includes(normalizeSpace(text))) continue;
    const at = { file: place?.file ?? configFile, line: place?.line ?? line };
    placed.push({
      rule: { kind: 'text', ...at, text, agents: [testCase.agent], removal: { of: 'request' } },
      share: place?.share,
    });
  }
  return placed;
}

/** The plan with the rules that its `programs` send. */
interface WidePlan extends MutationPlan {
  /** All that they send and no file gives, also those that the options leave out. */
  sent: HarnessRule[];
  /** Why a system prompt could not be seen. */
  gaps: Reason[];
}

/** Makes one attempt of each program. `spares` are cases for those that have none. */
export async function addSentRules(
  session: Session,
  suite: Suite,
  runner: Runner,
  { plan, files, base, spares = [] }: RuleOptions & { plan: MutationPlan; spares?: Case[] },
): Promise<WidePlan> {
  const isSelected = files?.length ? createGlobMatcher(files, suite.project.prefix) : () => true;
  const changed = base?.changed.flatMap((file) => [file, ...suite.project.aliases(file).flat()]);
  const findBefore =
    base && plan.programs.length > 0 && openSources(await readSources(base.changed, (file) => base.read(file)));
  const wide: WidePlan = { ...plan, rules: [...plan.rules], warnings: [...plan.warnings], sent: [], gaps: [] };

  for (const name of plan.programs) {
    const testCase = [...suite.cases, ...spares].find(({ agent }) => agent === name);
    const texts = testCase ? await watchAttempt(suite, runner, testCase) : [];
    if (typeof texts === 'string') {
      const message = `The system prompt of ${name} was not seen, so rules in its code were not measured. ${texts}`;
      wide.gaps.push({ code: 'rules_not_measured', subject: name, message });
    }
    if (!testCase || typeof texts === 'string' || texts.length === 0) continue;
    const placed = await placeRules(suite, plan, testCase, texts);
    wide.sent.push(...placed.map(({ rule }) => rule));
    for (const { rule, share = 0 } of placed) {
      const isOld = findBefore && (!changed?.includes(rule.file) || (findBefore(rule.text)?.share ?? 0) >= share);
      if (isOld || !isSelected(rule.file)) continue;
      // Agents may share their code, and then they share its rules.
      const twin = wide.rules.find(
        ({ file, line, text }) => file === rule.file && line === rule.line && text === rule.text,
      );
      if (twin) twin.agents = [...new Set([...twin.agents, name])];
      else wide.rules.push(rule);
    }
    const lost = placed.filter(({ share }) => share === undefined).length;
    const message = `The harness has no place for ${count(lost, 'rule')} that ${name} sends, so it is not known what is new there. \`passbar mutate\` without --base tries all rules.`;
    if (base && lost > 0) wide.warnings.push({ code: 'mutation', subject: name, message });
  }

  if (wide.rules.length > plan.rules.length) {
    wide.cases = await listReachedCases(suite, wide.rules, plan.baseline);
    const found = count(wide.rules.length - plan.rules.length, 'rule');
    session.log.note(
      `Found ${found} in a system prompt. That makes ${describeEstimate(suite, sizeSearch(wide, suite), {}, plan.baseline)}`,
    );
  }
  return { ...wide, gaps: createRedactor(session.env, suite.config)(wide.gaps) };
}
