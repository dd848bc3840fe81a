import type { Reason } from '../../gate/decision.ts';
import { type Assessment, assess, openFindings, unmeasuredNight } from '../../gate/drift/assess.ts';
import type { History } from '../../gate/drift/history.ts';
import { recordNight } from '../../gate/drift/record.ts';
import { recheck } from '../../gate/drift/recovery.ts';
import { nightVerdict } from '../../gate/drift/verdict.ts';
import type { NightResult } from '../../report/drift/night.ts';
import { clip, oneLine } from '../../report/plain-text.ts';
import type { Report } from '../../report/report.ts';
import type { Runner } from '../../runner/measurement.ts';
import { redactor } from '../../runner/redact.ts';
import { newRunId } from '../../runner/state.ts';
import { readBaseline } from '../../suite/baseline-file.ts';
import { holdoutNames, openHoldouts } from '../../suite/holdouts.ts';
import { loadSuite } from '../../suite/load.ts';
import { messageOf } from '../../suite/problems.ts';
import type { Case, Suite } from '../../suite/suite.ts';
import { measure } from '../measure.ts';
import { baselineCommand, requireSameModels, staleReasons } from '../recorded.ts';
import { rejudge } from '../rejudge.ts';
import { runGate } from '../run-gate.ts';
import type { Session } from '../session.ts';
import type { Sharding } from '../sharding.ts';
import { firstSpend, gateCasesOf, watchedCases } from './observe.ts';
import { headCommit, repositorySetup, whatChanged } from './setup.ts';

export interface NightOptions extends Pick<Sharding, 'shards'> {
  label?: string;
  runUrl?: string;
}

async function loadWatched({ root, evals, scripted }: Session) {
  const suite = await loadSuite(root, evals);
  const baseline = await readBaseline(root, suite.dir);
  requireSameModels(scripted, baseline, suite.dir);
  return { suite, baseline };
}

/** One machine's part of a night. It needs no hold-out key, and leaves every judgement of the night to the merge. */
export async function measureShard(session: Session, options: Pick<Sharding, 'shard'> & NightOptions): Promise<Report> {
  const { suite, baseline } = await loadWatched(session);
  const { cases } = suite;
  const gateCases = gateCasesOf(suite, await holdoutNames(suite), baseline);
  const { shard, label } = options;
  return measure(session, suite, { mode: 'drift', cases, baseline, shard, label }, async (runner, mine) => ({
    gateCases,
    decision: await runGate({ suite, runner, cases, gateCases, mine }),
  }));
}

/** Runs every case and hold-out afresh, and assesses the night against the history, which it does not change. */
export async function measureNight(
  session: Session,
  history: History,
  { label, shards, runUrl }: NightOptions,
): Promise<Required<NightResult>> {
  const at = new Date().toISOString();
  const { suite, baseline } = await loadWatched(session);
  const setup = await repositorySetup(suite);
  const stale = await staleReasons(session, suite, baseline);
  const holdouts = await openHoldouts(suite, session.env.PASSBAR_HOLDOUT_KEY);
  const cases = [...suite.cases, ...holdouts.cases];
  const gateCases = gateCasesOf(
    suite,
    holdouts.cases.map(({ id }) => id),
    baseline,
  );
  const { rules } = suite.config;
  const recorded = baseline?.recorded ?? null;
  let assessed: Assessment = unmeasuredNight(at, []);
  let judge: string[] = [];

  const report = await measure(session, suite, { mode: 'drift', cases, baseline, label, shards }, async (runner) => {
    const { head } = runner;
    const decision = await runGate({ suite, runner, cases, gateCases });
    const watched = watchedCases(suite, gateCases, head);
    const more = recheck(openFindings(history, recorded), watched, head.tallies, rules.baseline_runs);
    await head.measure(
      cases.flatMap((each): [Case, number][] => (more.has(each.id) ? [[each, more.get(each.id) ?? 0]] : [])),
    );

    const judged = await checkJudge(session, suite, runner);
    judge = judged.steady;
    const gaps = [runner.stopped, holdouts.problem, !baseline && noBaseline(session), ...judged.gaps];
    assessed = assess(
      {
        at,
        baseline: recorded,
        rules,
        cases: watched,
        tallies: head.tallies,
        decision,
        faults: [...stale, ...judged.faults],
        gaps: gaps.filter((gap) => !!gap),
        spend: baseline && { cases: firstSpend(suite, head), baseline: baseline.per_attempt },
      },
      history,
    );
    return { gateCases, decision: nightVerdict(decision, assessed, openFindings(history, recorded), runner.stopped) };
  }).finally(holdouts.close);

  const { id, scripted, models, cli_versions, rubric_versions } = report;
  const night = { id, run_url: runUrl, scripted, ...setup, models, cli_versions, rubric_versions, ...assessed };
  const since = recordNight(history, night).incident?.since ?? at;
  const { good, lines } = await whatChanged(suite, { nights: history.nights, baseline, since, tonight: night });
  return { report, ...redactor(session.env, suite.config)({ night, changes: { good, lines: [...lines, ...judge] } }) };
}

/** The judge grades answers that have not changed, which tells its drift apart from the agent's. */
async function checkJudge(session: Session, suite: Suite, runner: Runner) {
  const judged = runner.stopped ? undefined : await rejudge(session, suite);
  const found = { faults: [] as Reason[], gaps: [] as Reason[], steady: [] as string[] };
  if (!judged) return found;
  const { drifted, items, message } = judged;
  if (items === 0) return { ...found, gaps: [{ code: 'judge_not_checked', subject: 'judge', message }] };
  return drifted
    ? { ...found, faults: [{ code: 'judge_drift', subject: 'judge', message }] }
    : { ...found, steady: [message] };
}

const noBaseline = (session: Session): Reason => ({
  code: 'no_baseline',
  subject: 'baseline',
  message: `There is no baseline to drift from. Record one with \`${baselineCommand(session)}\` and commit it.`,
});

/** The night of a suite that could not even be started. */
export async function brokenNight(session: Session, error: unknown, { runUrl }: NightOptions): Promise<NightResult> {
  const { root, scripted, env } = session;
  const message = `The suite could not be run: ${clip(oneLine(redactor(env)(messageOf(error))), 2000)}`;
  const assessed = unmeasuredNight(new Date().toISOString(), [{ code: 'broken_suite', subject: 'run', message }]);
  const setup = { commit: await headCommit(root), models: {}, cli_versions: {}, rubric_versions: {} };
  return { night: { id: newRunId(), run_url: runUrl, scripted, ...setup, ...assessed }, changes: { lines: [] } };
}
