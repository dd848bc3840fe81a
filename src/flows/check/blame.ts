import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { listNamedFiles } from '../../agents/registry.ts';
import { countCheck } from '../../core/attempt.ts';
import type { Case } from '../../core/case.ts';
import type { Attribution } from '../../core/report.ts';
import type { Suite } from '../../core/suite.ts';
import { type Counts, isPassing, noAttempts } from '../../core/tally.ts';
import { isSuiteFile } from '../../project/files.ts';
import { openHarness } from '../../project/harness.ts';
import type { Measurement } from '../../runner/measurement.ts';
import type { Runner } from '../../runner/runner.ts';
import type { CountPair } from '../../stats/p-values.ts';
import { logLikelihood } from '../../stats/p-values.ts';
import { configPath } from '../../suite/config/config.ts';
import { openTestedHarness } from '../../suite/harness/repository.ts';
import { readProjectFile } from '../../system/files/read.ts';
import { tryReading } from '../../system/imports/file-tree.ts';
import { isCodeFile } from '../../system/imports/follow.ts';
import { isAboveRoot } from '../../text/globs.ts';
import type { BaseSide } from './base-side.ts';
import type { ChangeReplay } from './replay.ts';

/** A case that the change broke, with its counts on the base (`before`) and on the head (`now`). */
export interface Regression extends CountPair {
  testCase: Case;
  /** The key of the one check that flipped. The counts are then that check's. */
  check?: string;
}

const limits = { attempts: 200, files: 20 };

/** The attempts that a case has after each round with one file reverted. Two failures rule most files out. */
const totals = [2, 5, 10, 15];

/** No case is said to pass with fewer attempts. */
const leastPasses = 5;

/** The attempts must be this many times more likely at one side's rate than at the other's. */
const neededOdds = 100;

/** Which side a case's attempts with a file reverted resemble, by Wald's likelihood ratio. Undefined while it could be either. */
export function findResemblance(reverted: Counts, { before, now }: CountPair): keyof CountPair | undefined {
  const fit = ({ passes, runs }: Counts) => logLikelihood(reverted, (passes + 0.5) / (runs + 1));
  const lead = fit(before) - fit(now);
  // A case that passed most of its attempts is not said to be back while it fails most of them.
  const isBack = isPassing(reverted) || (!isPassing(before) && reverted.passes > 0);
  if ((isBack ? lead : -lead) < Math.log(neededOdds)) return undefined;
  return isBack ? 'before' : 'now';
}

/** The changed files that could have broken an agent. Only some can be tried, so the likeliest come first. */
function listSuspectFiles(suite: Suite, base: BaseSide, changed: string[], agent: string): string[] {
  const [now, before] = [suite.config.agents[agent], base.agents[agent]];
  const definitions = [now ?? [], before ?? []].flat();
  const { includes, loaded } = openHarness(suite.project, ...definitions);
  const known = [...definitions.flatMap(listNamedFiles), ...loaded];
  // Code often reads a prompt in a way that cannot be followed, but then it still has the file's name.
  const code = loaded.filter(isCodeFile).map((path) => tryReading(() => readProjectFile(suite.root, path)));
  const isMentioned = (path: string) => code.some((text) => text?.includes(posix.basename(path)));
  const tested = openTestedHarness(
    suite,
    definitions.map((definition) => [agent, definition]),
  );
  const others = changed.filter(includes).sort((a, b) => Number(isAboveRoot(a)) - Number(isAboveRoot(b)));
  return [
    ...new Set([
      ...(isDeepStrictEqual(now, before) ? [] : [configPath(suite.dir)]),
      ...known.filter((path) => changed.includes(path)),
      ...others.filter(isMentioned),
      ...others,
      ...changed.filter(tested.includes),
    ]),
  ];
}

export interface BlameSetup {
  runner: Runner;
  base: BaseSide;
  replay: ChangeReplay | undefined;
  /** The changed files that selected cases. Replay may have found some outside the harness. */
  triggers: string[];
}

/** Reverts the changed harness files one at a time, to find for each case the file without which it passes. */
export async function blameFiles(
  suite: Suite,
  { runner, base, replay, triggers }: BlameSetup,
  regressions: Regression[],
) {
  const blamed = new Map<string, Pick<Attribution, 'file' | 'note'>>();
  if (regressions.length === 0) return blamed;
  const changed = await base.listChanged();
  const agents = new Set(regressions.map(({ testCase }) => testCase.agent));
  const suspects = new Map([...agents].map((agent) => [agent, listSuspectFiles(suite, base, changed, agent)]));
  for (const files of suspects.values())
    if (files.length === 0)
      files.push(...changed.filter((path) => triggers.includes(path) && !isSuiteFile(suite.dir, path)));
  if (replay && changed.length > 1)
    for (const side of [runner.head, base.measurement]) await runner.replays.finish(side);
  const files = [...new Set([...suspects.values()].flat())].slice(0, limits.files);
  // The cases with no file yet, and the files that are not ruled out for each.
  const open = new Map(regressions.map((each) => [each, new Set(suspects.get(each.testCase.agent))]));
  const blame = (regression: Regression, path: string, { passes, runs }: Counts) => {
    blamed.set(regression.testCase.id, { file: { path, reverted: { passes, runs } } });
    open.delete(regression);
  };

  // It is better to name the file for some cases than to spread the attempts so thinly that none is named.
  const affordable = regressions.slice(0, Math.floor(limits.attempts / (2 * (files.length - 1) + leastPasses)));
  const allowance = { attempts: limits.attempts };
  for (const path of files) {
    if (changed.length === 1) {
      // The head without its only change is the base, which is already measured.
      for (const regression of regressions) blame(regression, path, regression.before);
      break;
    }
    const candidates = affordable.filter((each) => open.get(each)?.has(path));
    if (candidates.length === 0 || runner.stopped) continue;
    const definitions = path === configPath(suite.dir) ? base.agents : suite.config.agents;
    const name = `reverted:${path}`;
    const reverted = base.openCopyWith(
      name,
      changed.filter((other) => other !== path),
      definitions,
    );
    // A version that sends what the head or the base sent is already measured.
    for (const regression of replay ? candidates : []) {
      if (await runner.replays.isSameAsHead(reverted, regression.testCase)) open.get(regression)?.delete(path);
      else if (await runner.replays.isSameAsBase(reverted, regression.testCase))
        blame(regression, path, regression.before);
      else await replay?.resume?.(name, reverted, regression.testCase);
    }
    await runner.release(reverted);
    const left = candidates.filter((each) => open.get(each)?.has(path));
    await measureUntilSettled(reverted, left, allowance);
    await runner.release(reverted);
    for (const regression of left) {
      const { tally, resembles } = assess(reverted, regression);
      if (resembles === 'before') blame(regression, path, tally);
      else if (resembles || (tally.short && !runner.stopped)) open.get(regression)?.delete(path);
    }
  }

  for (const [{ testCase }, left] of open) {
    blamed.set(testCase.id, { note: explainNoFile(suspects.get(testCase.agent)?.length ?? 0, left.size) });
  }
  return blamed;
}

function assess(reverted: Measurement, regression: Regression) {
  const { testCase, check } = regression;
  const whole = reverted.tallies.get(testCase.id) ?? noAttempts;
  const tally = check ? { ...whole, ...countCheck(reverted.attempts(testCase.id), check), short: undefined } : whole;
  const resembles = tally.short ? undefined : findResemblance(tally, regression);
  return { tally, resembles: resembles === 'before' && tally.runs < leastPasses ? undefined : resembles };
}

async function measureUntilSettled(reverted: Measurement, regressions: Regression[], allowance: { attempts: number }) {
  for (const total of totals) {
    const round: [Case, number][] = [];
    for (const regression of regressions) {
      const { tally, resembles } = assess(reverted, regression);
      const more = total - tally.runs;
      if (resembles || tally.short || more > allowance.attempts) continue;
      allowance.attempts -= more;
      round.push([regression.testCase, more]);
    }
    await reverted.measure(round);
  }
}

function explainNoFile(suspects: number, left: number): string {
  if (suspects === 0) return "No harness file changed, so the cause lies outside the agent's `harness`.";
  if (left > 0) return `No file is named: the search ended with ${left} of ${suspects} changed files not ruled out.`;
  return 'No single file explains it: the case still failed with each changed harness file reverted in turn.';
}
