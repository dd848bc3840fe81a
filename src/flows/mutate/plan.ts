import { getAgentType, listNamedFiles } from '../../agents/registry.ts';
import { readBaseline } from '../../baseline/format.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import { type Baseline, indexCases } from '../../core/baseline.ts';
import type { Case } from '../../core/case.ts';
import { AttemptError, RunStopped, UsageError } from '../../core/errors.ts';
import type { Change } from '../../core/harness.ts';
import { memoize } from '../../core/memoize.ts';
import type { Reason } from '../../core/reason.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import { selectCases } from '../../gate/select.ts';
import { createAgentInstance } from '../../runner/agent-instance.ts';
import { createRedactor } from '../../runner/redact.ts';
import { configPath } from '../../suite/config/config.ts';
import { findImpacts } from '../../suite/harness/impact.ts';
import { readText } from '../../system/files/read.ts';
import { count } from '../../text/figures.ts';
import { createGlobMatcher } from '../../text/globs.ts';
import { suggest } from '../../text/names.ts';
import { showList } from '../../text/wording.ts';
import { collectRules, keepChangedRules } from './rules/collect.ts';
import { listSourceFiles } from './rules/files.ts';
import type { HarnessRule } from './rules/rule.ts';
import type { SearchCase } from './search/suite-search.ts';

export interface RuleOptions {
  /** Only the rules in the files that these globs match. */
  files?: string[];
  agents?: string[];
  /** Only the rules that this change adds or edits. */
  base?: Change & { commit: string };
}

export interface MutationPlan {
  rules: HarnessRule[];
  /** The cases that some rule can reach. Their lists number the `rules`. */
  cases: (SearchCase & { testCase: Case })[];
  /** The agents whose system prompt may have more rules. Only an attempt shows them. */
  programs: string[];
  /** All the rules of the cases' agents are tried. */
  isComplete: boolean;
  baseline: Baseline | undefined;
  warnings: Reason[];
}

/** A service that passbar did not start never sees a copy. A remote MCP server is no obstacle, because it stays as it is. */
export function runsInCopy(agent: AgentDefinition): boolean {
  const type = getAgentType(agent);
  return type.callsModel || (type.runsAtCommit?.(agent) ?? true);
}

/** Only a program writes its own requests, and the gateway sees those only if passbar starts it. */
function listPromptSources(suite: Suite, name: string): string[] {
  const agent = suite.config.agents[name] as AgentDefinition;
  return !getAgentType(agent).callsModel && runsInCopy(agent) ? listSourceFiles(suite, agent) : [];
}

async function listAgentTools(session: Session, suite: Suite, name: string) {
  const definition = suite.config.agents[name] as AgentDefinition;
  const ids = suite.cases.flatMap(({ id, agent }) => (agent === name ? id : []));
  try {
    return await createAgentInstance(session, suite, { name, definition, project: suite.project }).listTools(ids);
  } catch (error) {
    if (!(error instanceof AttemptError || error instanceof RunStopped)) throw error;
    const message = `The tools of "${name}" could not be listed: ${createRedactor(session.env, suite.config)(error.message)}`;
    throw new UsageError({ file: configPath(suite.dir), message, fix: 'Repair them, or name only the prompt files.' });
  }
}

/** Finds the rules to try, and the cases that each can reach. It calls no model. */
export async function planMutation(session: Session, suite: Suite, options: RuleOptions): Promise<MutationPlan> {
  const { files, base } = options;
  const names = Object.keys(suite.config.agents);
  const agents = options.agents?.length ? [...new Set(options.agents)] : names;
  const unknown = agents.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new UsageError({ message: `There is no agent "${unknown}".`, fix: suggest(unknown, names) });

  const isSelected = files?.length ? createGlobMatcher(files, suite.project.prefix) : () => true;
  const sources = new Map(agents.map((name) => [name, listPromptSources(suite, name).filter(isSelected)]));
  const changed = new Set(base?.changed.flatMap((file) => [file, ...suite.project.aliases(file).flat()]));
  const listTools = (name: string) => listAgentTools(session, suite, name);
  const { rules: all, leftOut } = await collectRules(suite, {
    agents,
    files,
    sources: [...sources.values()].flat(),
    listTools,
  });
  const rules = base ? await keepChangedRules(suite, all, base) : all;
  const baseline = await readBaseline(suite.root, suite.dir);
  const untried = leftOut.filter((file) => base?.changed.includes(file) ?? true);
  const message = `No rules were looked for in ${count(untried.length, 'text file')} of the harness: ${showList(untried)}. If a model reads one, name it: \`passbar mutate FILE\`.`;
  return {
    rules,
    cases: await listReachedCases(suite, rules, baseline),
    programs: agents.filter((name) => sources.get(name)?.some((file) => !base || changed.has(file))),
    isComplete: !base && !files?.length,
    baseline,
    warnings: untried.length > 0 ? [{ code: 'mutation', subject: 'harness', message }] : [],
  };
}

/** A rule reaches the cases that a pull request would run for deleting it. `pr: smoke` is ignored, because the nightly run has all. */
export async function listReachedCases(suite: Suite, rules: HarnessRule[], baseline: Baseline | undefined) {
  const { project, config, cases } = suite;
  const selectable = cases.map((testCase) => ({ ...testCase, changed: false }));
  const noChange = { changed: [], read: (file: string) => readText(`${suite.root}/${file}`) };
  const select = memoize(async (key: string) => {
    const [name, file, isText] = JSON.parse(key) as [string, string, boolean];
    const agent = config.agents[name] as AgentDefinition;
    if (!runsInCopy(agent)) return new Set<string>();
    const impacts =
      config.rules.pr === 'impacted' && isText ? await findImpacts(project, agent, [file], noChange) : undefined;
    const changed = {
      name,
      named: listNamedFiles(agent),
      redefined: file === configPath(suite.dir),
      touched: [file],
      impacts,
    };
    return selectCases([changed], selectable, indexCases(impacts && baseline), 'affected', project).ids;
  });
  const reached = await Promise.all(
    rules.map(({ agents, file, kind }) =>
      Promise.all(agents.map((name) => select(JSON.stringify([name, file, kind === 'text'])))),
    ),
  );
  return cases.flatMap((testCase) => {
    const { id } = testCase;
    const own = [...rules.keys()].filter((rule) => reached[rule]?.some((ids) => ids.has(id)));
    // Without its tools an agent cannot break a rule about them. So text is never removed together with the other kinds.
    const lists = [true, false].map((isText) => own.filter((rule) => (rules[rule]?.kind === 'text') === isText));
    return own.length > 0 ? { id, testCase, lists: lists.filter((list) => list.length > 0) } : [];
  });
}
