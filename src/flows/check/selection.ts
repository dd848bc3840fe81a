import type { AgentDefinition } from '../../core/agent.ts';
import { type Baseline, indexCases } from '../../core/baseline.ts';
import { type Case, needsJudge, needsUser } from '../../core/case.ts';
import { UsageError } from '../../core/errors.ts';
import { memoize } from '../../core/memoize.ts';
import { getSimulatedUser, type Suite } from '../../core/suite.ts';
import { type SelectableAgent, selectCases } from '../../gate/select.ts';
import { configPath, peekAgents } from '../../suite/config/config.ts';
import { getPolicy, hasOtherGrader } from '../../suite/fingerprints.ts';
import { openHarness, openJudgeHarness, openVerifierHarness } from '../../suite/harness/harness.ts';
import { isSuiteFile } from '../../suite/harness/project-files.ts';
import { digest } from '../../system/files/digest.ts';
import type { Base } from '../../system/git/base.ts';
import { isAboveRoot } from '../../text/globs.ts';

export interface AffectedCases {
  cases: Case[];
  /** These changed files selected the cases. */
  triggers: string[];
  /** These changed files belong to no agent, case or judge. Those in the project come first. */
  ignored: string[];
}

async function findAgentChanges({ project, config, dir }: Suite, base: Base): Promise<SelectableAgent[]> {
  const file = configPath(dir);
  const baseAgents = base.changed.includes(file) ? peekAgents((await base.read(file)) ?? '') : config.agents;
  const changes = Object.entries(config.agents).map(async ([name, agent]) => {
    const before = Object.hasOwn(baseAgents, name) ? baseAgents[name] : undefined;
    const touched = await openHarness(project, agent, before ?? agent).findChanged(base);
    return { name, redefined: digest(agent) !== digest(before), touched };
  });
  return Promise.all(changes);
}

/** Finds the cases that a change affects. */
export async function selectAffectedCases(
  suite: Suite,
  { commit, changed: changedFiles, read }: Base,
  baseBaseline: Baseline | undefined,
): Promise<AffectedCases> {
  const { config, dir, project } = suite;
  const base = { commit, changed: changedFiles, read: memoize(read) };
  const changed = new Set(changedFiles);
  const configFile = configPath(dir);
  const agents = await findAgentChanges(suite, base);

  const findChanged = (grader: AgentDefinition | undefined) =>
    grader ? openJudgeHarness(project, grader).findChanged(base) : [];
  const judgeFiles = await findChanged(config.judge);
  const userFiles = suite.cases.some(needsUser) ? await findChanged(getSimulatedUser(config)) : [];
  const policy = getPolicy(suite);
  const hasNewGrader = (testCase: Case) =>
    baseBaseline
      ? hasOtherGrader(testCase, baseBaseline.policy, policy)
      : changed.has(configFile) && (needsJudge(testCase) || needsUser(testCase));
  const verifierFiles = new Map<string | undefined, string[]>();
  for (const module of new Set(suite.cases.flatMap(({ verify }) => verify ?? []))) {
    verifierFiles.set(module, await openVerifierHarness(project, module).findChanged(base));
  }

  const baseCases = indexCases(baseBaseline);
  const listOwnChanges = ({ source, files }: Case) => [source.file, ...files].filter((file) => changed.has(file));
  const listGraderChanges = (testCase: Case) => [
    ...(needsJudge(testCase) ? judgeFiles : []),
    ...(needsUser(testCase) ? userFiles : []),
    ...(verifierFiles.get(testCase.verify) ?? []),
  ];
  const differs = (testCase: Case) => {
    if (hasNewGrader(testCase) || listGraderChanges(testCase).length > 0) return true;
    if (!baseBaseline) return listOwnChanges(testCase).length > 0;
    const recorded = baseCases.get(testCase.id);
    return recorded?.fingerprint !== testCase.fingerprint || recorded.category !== testCase.category;
  };

  const selectable = suite.cases.map((testCase) => ({ ...testCase, changed: differs(testCase) }));
  const { ids, unguarded } = selectCases(agents, selectable, baseCases, config.rules.pr, project);
  if (unguarded.length > 0) {
    const wanted = config.rules.pr === 'smoke' ? 'a case with `smoke: true`' : 'a case';
    throw new UsageError(
      unguarded.map((name) => ({
        file: configFile,
        message: `The agent "${name}" changed, and it has no case to run.`,
        fix: `Give it ${wanted}.`,
      })),
    );
  }
  const cases = suite.cases.filter(({ id }) => ids.has(id));
  const redefined = agents.some((agent) => agent.redefined) || cases.some(hasNewGrader);
  const triggers = new Set([
    ...(changed.has(configFile) && redefined ? [configFile] : []),
    ...agents.flatMap(({ touched }) => touched),
    ...selectable.flatMap((each) => (each.changed ? [...listOwnChanges(each), ...listGraderChanges(each)] : [])),
  ]);
  const known = new Set([...triggers, ...judgeFiles, ...suite.cases.flatMap(listOwnChanges)]);
  const ignored = changedFiles.filter((file) => !known.has(file) && !isSuiteFile(dir, file));
  ignored.sort((a, b) => Number(isAboveRoot(a)) - Number(isAboveRoot(b)));
  return { cases, triggers: [...triggers].sort(), ignored };
}
