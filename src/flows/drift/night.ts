import { posix } from 'node:path';
import { readBaseline } from '../../baseline/format.ts';
import { errorMessage } from '../../core/errors.ts';
import type { History } from '../../core/history.ts';
import type { Report } from '../../core/report.ts';
import { type Session, timestamp } from '../../core/session.ts';
import { addToHistory } from '../../gate/drift/incident.ts';
import type { NightResult } from '../../report/drift/night.ts';
import { createRedactor } from '../../runner/redact.ts';
import { createRunId } from '../../store/state.ts';
import { listHoldoutNames, type OpenHoldouts, openHoldouts } from '../../suite/holdouts/open.ts';
import { loadSuite } from '../../suite/load.ts';
import { clip, oneLine } from '../../text/plain-text.ts';
import { requireSameModels } from '../baseline/recorded.ts';
import { reviewBaseline } from '../baseline/unrecorded.ts';
import { withRun } from '../run/open-run.ts';
import { findQuarantined, measureQuarantined } from '../run/quarantine.ts';
import { runGate } from '../run/run-gate.ts';
import type { Sharding } from '../run/shards.ts';
import { listGateCases } from './observe.ts';
import { unmeasuredNight } from './rule/assess.ts';
import { findSetupChanges, readHeadCommit, readRepositorySetup } from './setup.ts';
import { nightlyInput, watchNight } from './watch.ts';

export interface NightOptions extends Pick<Sharding, 'shards'> {
  label?: string;
  runUrl?: string;
  /** This asks for a proposal that records new cases and lasting improvements. */
  updateBaseline?: boolean;
  /** These are the absolute paths of the files that the run itself writes. They are no change to the harness. */
  written?: string[];
}

/** Names a suite's history and issues. Those of the newest CLI are kept apart, so that they cannot hide real drift. */
export const getWatchName = ({ newestCli }: Session, suite: string): string =>
  newestCli ? posix.join(suite, 'newest-cli') : suite;

const noHoldouts: OpenHoldouts = { cases: [], errors: [], async close() {} };

async function loadWatched({ root, evals, scripted }: Session) {
  const suite = await loadSuite(root, evals);
  const baseline = await readBaseline(root, suite.dir);
  requireSameModels(scripted, baseline, suite.dir);
  return { suite, baseline };
}

/** Measures one machine's part of a nightly run. It needs no hold-out key, and the merge makes every decision. */
export async function measureShard(session: Session, options: Pick<Sharding, 'shard'> & NightOptions): Promise<Report> {
  const { suite, baseline } = await loadWatched(session);
  const { cases } = suite;
  const { aligned } = await reviewBaseline(session, suite, baseline);
  const gateCases = listGateCases(suite, await listHoldoutNames(suite), aligned);
  const setAside = findQuarantined(session, cases);
  const isGuarded = ({ id }: { id: string }) => !setAside.has(id);
  const input = nightlyInput(suite, gateCases.filter(isGuarded));
  const { shard, label } = options;
  return withRun(session, suite, { mode: 'drift', cases, baseline, shard, label }, async (runner, scope) => ({
    gateCases,
    decision: await runGate({ runner, scope: { ...scope, cases: scope.cases.filter(isGuarded) }, input }),
    quarantined: await measureQuarantined(session, suite, scope.cases, runner.head),
  }));
}

/** Runs every case and hold-out, and assesses the results against the history. It does not change the history. */
export async function measureNight(
  session: Session,
  history: History,
  { label, shards, runUrl, updateBaseline, written = [] }: NightOptions,
): Promise<NightResult & { report: Report }> {
  const at = timestamp(session.clock);
  const { suite, baseline } = await loadWatched(session);
  const setup = await readRepositorySetup(suite, written);
  // Nobody has reviewed the newest CLI, so its job gets no hold-out key, and its results never enter the baseline.
  const holdouts = session.newestCli ? noHoldouts : await openHoldouts(suite, session.env.PASSBAR_HOLDOUT_KEY);
  const cases = [...suite.cases, ...holdouts.cases];
  let seen = { assessed: unmeasuredNight(at, []), steadyJudge: [] as string[] };
  let proposal: NightResult['proposal'];
  const report = await withRun(session, suite, { mode: 'drift', cases, baseline, label, shards }, async (runner) => {
    const { decision, gateCases, quarantined, ...rest } = await watchNight(session, runner, {
      at,
      suite,
      baseline,
      holdouts,
      history,
      updateBaseline: updateBaseline && !session.newestCli,
    });
    seen = rest;
    proposal = rest.proposal;
    return { decision, gateCases, quarantined };
  }).finally(holdouts.close);

  const { id, scripted, models, cli_versions, rubric_versions } = report;
  const night = { id, run_url: runUrl, scripted, ...setup, models, cli_versions, rubric_versions, ...seen.assessed };
  const since = addToHistory(history, night).incident?.since ?? at;
  const { good, lines } = await findSetupChanges(suite, { nights: history.nights, baseline, since, tonight: night });
  return {
    report,
    proposal,
    ...createRedactor(session.env, suite.config)({ night, changes: { good, lines: [...lines, ...seen.steadyJudge] } }),
  };
}

/** Describes the nightly run of a suite that could not be started. */
export async function describeBrokenSuite(
  session: Session,
  error: unknown,
  { runUrl }: NightOptions,
): Promise<NightResult> {
  const { root, scripted, env } = session;
  const message = `The suite could not be run: ${clip(oneLine(createRedactor(env)(errorMessage(error))), 2000)}`;
  const assessed = unmeasuredNight(timestamp(session.clock), [{ code: 'broken_suite', subject: 'run', message }]);
  const setup = { commit: await readHeadCommit(root), models: {}, cli_versions: {}, rubric_versions: {} };
  return { night: { id: createRunId(), run_url: runUrl, scripted, ...setup, ...assessed }, changes: { lines: [] } };
}
