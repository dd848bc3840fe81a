import { listNamedFiles } from '../../agents/registry.ts';
import { type Baseline, indexCases } from '../../core/baseline.ts';
import { type Case, needsJudge } from '../../core/case.ts';
import { UsageError } from '../../core/errors.ts';
import type { Suite } from '../../core/suite.ts';
import { selectCases } from '../../gate/select.ts';
import { configPath, peekAgents } from '../../suite/config/config.ts';
import { getPolicy } from '../../suite/fingerprints.ts';
import { openHarness } from '../../suite/harness/harness.ts';
import { digest } from '../../system/files/digest.ts';
import type { Base } from '../../system/git/base.ts';

/** The cases that a change affects, and the changed files that selected them. */
export async function selectAffectedCases(
  suite: Suite,
  base: Base,
  baseBaseline: Baseline | undefined,
): Promise<{ cases: Case[]; triggers: string[] }> {
  const { config, dir } = suite;
  const changed = new Set(base.changed);
  const configFile = configPath(dir);
  const configChanged = changed.has(configFile);
  const baseAgents = new Map(
    Object.entries(configChanged ? peekAgents((await base.read(configFile)) ?? '') : config.agents),
  );

  const agents = Object.entries(config.agents).map(([name, agent]) => ({
    name,
    redefined: digest(agent) !== digest(baseAgents.get(name)),
    touched: base.changed.filter(openHarness(suite.project, agent, baseAgents.get(name) ?? agent).includes),
  }));

  const judgeFiles = config.judge
    ? [...listNamedFiles(config.judge), ...suite.judgeFiles].filter((file) => changed.has(file))
    : [];
  const judgeRedefined = baseBaseline
    ? baseBaseline.policy.judge?.fingerprint !== getPolicy(suite).judge?.fingerprint
    : configChanged;
  const baseCases = indexCases(baseBaseline);
  const changedFilesOf = ({ source, files }: Case) => [source.file, ...files].filter((file) => changed.has(file));
  const differs = (testCase: Case) => {
    if (needsJudge(testCase) && (judgeRedefined || judgeFiles.length > 0)) return true;
    if (!baseBaseline) return changedFilesOf(testCase).length > 0;
    const recorded = baseCases.get(testCase.id);
    return recorded?.fingerprint !== testCase.fingerprint || recorded.category !== testCase.category;
  };

  const selectable = suite.cases.map((testCase) => ({ ...testCase, changed: differs(testCase) }));
  const { ids, unguarded } = selectCases(agents, selectable, baseCases, config.rules.pr, suite.project.aliases);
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
  const judged = cases.some(needsJudge);
  const triggers = [
    ...(configChanged && (agents.some(({ redefined }) => redefined) || (judged && judgeRedefined)) ? [configFile] : []),
    ...agents.flatMap(({ touched }) => touched),
    ...(judged ? judgeFiles : []),
    ...selectable.filter((testCase) => testCase.changed).flatMap(changedFilesOf),
  ];
  return { cases, triggers: [...new Set(triggers)].sort() };
}
