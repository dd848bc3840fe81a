import { isDeepStrictEqual } from 'node:util';
import { getAgentType, listNamedFiles } from '../../agents/registry.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import { type Baseline, indexCases } from '../../core/baseline.ts';
import { type Case, needsJudge, needsUser, wholeRepository } from '../../core/case.ts';
import { UsageError } from '../../core/errors.ts';
import type { Change } from '../../core/harness.ts';
import { memoize } from '../../core/memoize.ts';
import type { Reason } from '../../core/reason.ts';
import type { Report } from '../../core/report.ts';
import type { Config, Suite } from '../../core/suite.ts';
import { getTimeout } from '../../core/suite.ts';
import { type SelectableAgent, selectCases } from '../../gate/select.ts';
import { isSuiteFile } from '../../project/files.ts';
import { openHarness } from '../../project/harness.ts';
import { configPath, listEarlierAgents } from '../../suite/config/config.ts';
import { getPolicy, hasOtherGrader } from '../../suite/fingerprints.ts';
import { listCaseGraders } from '../../suite/harness/graders.ts';
import { createRoutingDigests, findImpacts } from '../../suite/harness/impact.ts';
import { openRepositoryFiles } from '../../suite/harness/repository.ts';
import { digest } from '../../system/files/digest.ts';
import { isAboveRoot } from '../../text/globs.ts';
import { showList } from '../../text/wording.ts';
import type { OpenChange } from './change.ts';

export interface AffectedCases extends Pick<Report, 'triggers' | 'ignored' | 'left_out' | 'not_started'> {
  cases: Case[];
  warnings: Reason[];
}

async function findAgentChanges({ project, config }: Suite, atBase: Config | undefined, change: Change) {
  const baseAgents = listEarlierAgents(atBase, config);
  // A price decides the checks and the limits on cost.
  const hasNewPrices = !isDeepStrictEqual(atBase?.prices, config.prices);
  const changes = Object.entries(config.agents).map(async ([name, agent]): Promise<SelectableAgent> => {
    const before = Object.hasOwn(baseAgents, name) ? baseAgents[name] : undefined;
    const redefined = hasNewPrices || digest(agent) !== digest(before);
    const touched = await openHarness(project, agent, before ?? agent).findChanged(change);
    const needsImpacts = config.rules.pr === 'impacted' && !redefined && touched.length > 0;
    return {
      name,
      redefined,
      named: listNamedFiles(agent),
      touched,
      impacts: needsImpacts ? await findImpacts(project, agent, touched, change) : undefined,
    };
  });
  return Promise.all(changes);
}

/** A grader's limits are in no fingerprint, because they change no verdict. But a short one ends attempts in errors. */
const getGraderLimits = (config: Config | undefined) =>
  [config?.judge, config?.user ?? config?.judge].map((agent) => [
    config && getTimeout(config, agent),
    agent?.concurrency,
  ]);

/** Says for each case whether it differs from the base's, and which of its own files changed. */
async function findCaseChanges(
  suite: Suite,
  atBase: Config | undefined,
  baseline: Baseline | undefined,
  change: Change,
) {
  const configFile = configPath(suite.dir);
  const changed = new Set(change.changed);
  const recorded = indexCases(baseline);
  const policy = getPolicy(suite);
  const hasNewLimits = !isDeepStrictEqual(getGraderLimits(atBase), getGraderLimits(suite.config));
  const findChanged = memoize((harness: ReturnType<typeof openHarness>) => harness.findChanged(change));
  // The agent's own harness is left to `covers` and `pr`.
  const findInRepository = memoize((name: string) => {
    const agent = suite.config.agents[name] as AgentDefinition;
    const { includes } = openHarness(suite.project, agent);
    return change.changed.filter(openRepositoryFiles(suite, agent).includes).filter((file) => !includes(file));
  });

  const changes = suite.cases.map(async (testCase) => {
    const own = [testCase.source.file, ...testCase.files].filter((file) => changed.has(file));
    const ofGraders = (await Promise.all(listCaseGraders(suite, testCase).map(findChanged))).flat();
    const hasNewGrader =
      (needsJudge(testCase) || needsUser(testCase)) &&
      (hasNewLimits || (baseline ? hasOtherGrader(testCase, baseline.policy, policy) : changed.has(configFile)));
    const entry = recorded.get(testCase.id);
    const isEdited = baseline
      ? entry?.fingerprint !== testCase.fingerprint || entry.category !== testCase.category
      : own.length > 0;
    const isWatching = testCase.workspace === wholeRepository && (testCase.smoke || suite.config.rules.pr !== 'smoke');
    const others = [...ofGraders, ...(isWatching ? findInRepository(testCase.agent) : [])];
    const files = [...own, ...others, ...(hasNewGrader && changed.has(configFile) ? [configFile] : [])];
    return { ...testCase, changed: isEdited || hasNewGrader || others.length > 0, changedFiles: files };
  });
  return Promise.all(changes);
}

function refuseUnguarded({ dir, config }: Suite, agents: string[]): void {
  if (agents.length === 0) return;
  const wanted = config.rules.pr === 'smoke' ? 'a case with `smoke: true`' : 'a case';
  throw new UsageError(
    agents.map((name) => ({
      file: configPath(dir),
      message: `The agent "${name}" changed, and it has no case to run.`,
      fix: `Give it ${wanted}.`,
    })),
  );
}

/** Such a check may still pass, because only the user knows whether the service is a preview of this commit. */
function listNotStarted({ agents }: Config, cases: Case[]): string[] | undefined {
  const names = Object.entries(agents).flatMap(([name, definition]) => {
    const { callsModel, runsAtCommit } = getAgentType(definition);
    return !callsModel && runsAtCommit?.(definition) === false && cases.some(({ agent }) => agent === name) ? name : [];
  });
  return names.length > 0 ? names : undefined;
}

/** Finds the cases that `pr: impacted` would leave out by a record that an earlier change has made doubtful. */
function findOutdatedRecords(
  { project, config, cases }: Suite,
  agents: SelectableAgent[],
  baseline: Baseline | undefined,
) {
  const recorded = indexCases(baseline);
  const ids = agents.flatMap(({ name, impacts }) => {
    if (!impacts?.every(({ components }) => components)) return [];
    const edited = impacts.flatMap(({ components = [] }) => components);
    const getRouting = createRoutingDigests(project, config.agents[name] as AgentDefinition);
    return cases.flatMap(({ id, agent }) => {
      const { used, routing } = recorded.get(id) ?? {};
      const isLeftOut = agent === name && used && !used.some((label) => edited.includes(label));
      return isLeftOut && routing !== getRouting(used) ? id : [];
    });
  });
  return new Set(ids);
}

const describeOutdated = (ids: string[]): Reason => ({
  code: 'unrecorded_use',
  subject: 'baseline',
  message: `${showList(ids)} ran because the harness has changed since the baseline recorded what they use. Record them again, and \`pr: impacted\` can leave them out.`,
});

const describeUnused = (file: string): Reason => ({
  code: 'unguarded_file',
  subject: file,
  message: `No case guards ${file}: none used it in the baseline, so all cases ran. Add a case that uses it.`,
});

/** Finds the cases that a change affects. `baseline` is the base's. With no base, that is every case. */
export async function selectAffectedCases(
  { suite, base }: OpenChange,
  baseline: Baseline | undefined,
): Promise<AffectedCases> {
  if (!base)
    return { cases: suite.cases, triggers: [], warnings: [], not_started: listNotStarted(suite.config, suite.cases) };
  const { config, dir, project } = suite;
  const change = { changed: base.revision.changed, read: memoize(base.revision.read) };
  const configFile = configPath(dir);
  // In a config that has moved, the same paths may name other files.
  const hasMoved = base.place.root !== '' || base.place.dir !== dir;
  const atBase = !change.changed.includes(configFile) ? config : hasMoved ? undefined : base.config;
  const agents = await findAgentChanges(suite, atBase, change);
  const cases = await findCaseChanges(suite, atBase, baseline, change);
  const outdated = findOutdatedRecords(suite, agents, baseline);
  const { ids, unguarded, leftOut, unused } = selectCases(
    agents,
    cases.map((each) => ({ ...each, isOutdated: outdated.has(each.id) })),
    indexCases(baseline),
    config.rules.pr,
    project,
  );
  refuseUnguarded(suite, unguarded);

  const triggers = new Set([
    ...agents.flatMap(({ redefined, touched }) => (redefined ? [configFile, ...touched] : touched)),
    ...cases.flatMap(({ changed, changedFiles }) => (changed ? changedFiles : [])),
  ]);
  const known = new Set([...triggers, ...cases.flatMap(({ changedFiles }) => changedFiles)]);
  const ignored = change.changed.filter((file) => !known.has(file) && !isSuiteFile(dir, file));
  ignored.sort((a, b) => Number(isAboveRoot(a)) - Number(isAboveRoot(b)));
  const selected = suite.cases.filter(({ id }) => ids.has(id));
  return {
    cases: selected,
    triggers: [...triggers].sort(),
    ignored: ignored.length > 0 ? ignored : undefined,
    left_out: leftOut.length > 0 ? leftOut : undefined,
    not_started: listNotStarted(config, selected),
    warnings: [...unused.map(describeUnused), ...(outdated.size > 0 ? [describeOutdated([...outdated])] : [])],
  };
}
