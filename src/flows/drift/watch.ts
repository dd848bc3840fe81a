import type { Baseline } from '../../core/baseline.ts';
import type { History } from '../../core/history.ts';
import type { Reason, ReasonCode } from '../../core/reason.ts';
import { asWarning } from '../../core/reason.ts';
import type { Group } from '../../core/report.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import type { Decision, GateCase, GateInput } from '../../gate/decision.ts';
import type { Runner } from '../../runner/runner.ts';
import { holdoutCategory, type OpenHoldouts } from '../../suite/holdouts/open.ts';
import { count } from '../../text/figures.ts';
import { baselineCommand } from '../baseline/recorded.ts';
import { reviewBaseline } from '../baseline/unrecorded.ts';
import { rejudge } from '../calibration/calibrate.ts';
import { findQuarantined, measureQuarantined } from '../run/quarantine.ts';
import { runGate } from '../run/run-gate.ts';
import { listGateCases, listWatchedCases } from './observe.ts';
import { assessNight, listOpenFindings, planFurtherAttempts, toNightDecision } from './rule/assess.ts';
import { proposeBaseline } from './upkeep.ts';

interface Watch {
  at: string;
  suite: Suite;
  baseline: Baseline | undefined;
  holdouts: OpenHoldouts;
  history: History;
  updateBaseline?: boolean;
}

/** A nightly run has no base commit, so it stays pinned to the baseline. It watches cost by a rule of its own. */
export const nightlyInput = ({ config }: Suite, cases: GateCase[]): GateInput => ({
  cases,
  rules: { ...config.rules, limits: {} },
  fullFirstRound: true,
});

/** Makes the gate's attempts, then those that the history asks for, and then the judge's on its labelled items. */
export async function watchNight(session: Session, runner: Runner, watch: Watch) {
  const { at, suite, holdouts, history } = watch;
  const { aligned: baseline, weaker, unrecorded } = await reviewBaseline(session, suite, watch.baseline);
  const { head } = runner;
  const { rules } = suite.config;
  const setAside = findQuarantined(session, suite.cases);
  const cases = [...suite.cases.filter(({ id }) => !setAside.has(id)), ...holdouts.cases];
  const names = holdouts.cases.map(({ id }) => id);
  const listed = listGateCases(suite, names, baseline);
  const gateCases = listed.filter(({ id }) => !setAside.has(id));
  const recorded = baseline?.recorded ?? null;
  const open = listOpenFindings(history, recorded);

  const decision = await runGate({ runner, scope: { cases, partial: false }, input: nightlyInput(suite, gateCases) });
  const tonight = { at, baseline: recorded, rules, tallies: head.tallies };
  const more = planFurtherAttempts({ ...tonight, cases: listWatchedCases(suite, gateCases, head) }, history);
  await head.measure(cases.filter(({ id }) => more.has(id)).map((each) => [each, more.get(each.id) ?? 0]));
  const watched = listWatchedCases(suite, gateCases, head);
  const judged = runner.stopped ? undefined : await rejudge(session, suite);

  const aboutJudge = (code: ReasonCode) => ({ code, subject: 'judge', message: judged?.message ?? '' });
  const gaps = [
    runner.stopped,
    holdouts.problem,
    !baseline && noBaseline(session),
    judged?.items === 0 && aboutJudge('judge_not_checked'),
  ];
  const evidence = {
    ...tonight,
    cases: watched,
    decision,
    faults: [...weaker, ...(judged?.drifted ? [aboutJudge('judge_drift')] : [])],
    gaps: gaps.filter((gap) => !!gap),
    spend: gateCases.map((each) => ({ ...each, attempts: { head: head.attempts(each.id), base: [] } })),
  };
  const assessed = assessNight(evidence, history);
  const warnings = baseline ? [...unrecorded, ...findNewHoldouts(session, gateCases)] : [];
  const nightly = toNightDecision(decision, assessed, open);
  // These attempts come last, so that they cannot use up the budget that the watch needs.
  const quarantined = await measureQuarantined(session, suite, suite.cases, head);
  // Results under settings that nobody has approved may say nothing about the agent.
  const stored = weaker.length > 0 ? undefined : watch.baseline;
  const upkeep = await proposeBaseline(session, runner, { ...watch, stored, baseline, watched });
  return {
    assessed: holdouts.problem ? { ...assessed, holdouts: null } : assessed,
    proposal: upkeep.proposal,
    gateCases: listed,
    quarantined,
    decision: {
      ...nightly,
      ...(holdouts.problem && withoutHoldoutRates(nightly)),
      findings: [...nightly.findings, ...[...warnings, ...upkeep.warnings].map(asWarning)],
    },
    /** A judge that still agrees with its labels is not the cause of a fall. */
    steadyJudge: judged?.items && !judged.drifted ? [judged.message] : [],
  };
}

/** The hold-outs that could be opened say nothing about the others, so no group that has them can pass. */
function withoutHoldoutRates({ categories, overall }: Decision): Pick<Decision, 'categories' | 'overall'> {
  const hide = (group: Group): Group =>
    group.result === 'fail' ? group : { ...group, rate: null, interval: null, result: 'not_measured' };
  return {
    categories: categories.map((group) => (group.name === holdoutCategory ? hide(group) : group)),
    overall: categories.some(({ name }) => name === holdoutCategory) ? hide(overall) : overall,
  };
}

const noBaseline = (session: Session): Reason => ({
  code: 'no_baseline',
  subject: 'baseline',
  message: `There is no baseline to drift from. Record one with \`${baselineCommand(session)}\` and commit it.`,
});

function findNewHoldouts(session: Session, cases: GateCase[]): Reason[] {
  const { length } = cases.filter(({ category, baseline }) => category === holdoutCategory && !baseline);
  const message = `The baseline lacks ${count(length, 'hold-out')}, which only a bar can guard. Run \`${baselineCommand(session, '--new')}\` with the key.`;
  return length > 0 ? [{ code: 'new_holdouts', subject: holdoutCategory, message }] : [];
}
