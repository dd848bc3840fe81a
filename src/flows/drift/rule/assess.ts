import type { DriftFinding, History, Night, NightRate } from '../../../core/history.ts';
import type { Rules } from '../../../core/policy.ts';
import type { Finding, Reason, Verdict } from '../../../core/reason.ts';
import { asFailure, asGap, conclude } from '../../../core/reason.ts';
import type { Tally } from '../../../core/tally.ts';
import { isPassing, meanRate, noAttempts } from '../../../core/tally.ts';
import type { Decision } from '../../../gate/decision.ts';
import {
  findingKey,
  includesFinding,
  isAboutOneCase,
  isMeasured,
  isUnmeasuredReason,
  summarizeReasons,
  toDriftFindings,
} from '../../../gate/drift/findings.ts';
import type { NightAssessment } from '../../../gate/drift/incident.ts';
import { isSuperseded } from '../../../gate/drift/incident.ts';
import type { WatchedCase } from '../../../gate/drift/pool.ts';
import { buildPools, findSlide, pairWithBaseline, selectPoolableNights } from '../../../gate/drift/pool.ts';
import { groupByCategory } from '../../../gate/groups.ts';
import type { Spender } from '../../../gate/rule/spend.ts';
import { compareCost } from './cost.ts';
import { findFalls, planFallAttempts, readPast } from './falls.ts';
import { attachOrigin, chooseOrigin, findGap, hasRecovered, isGapClosed, planRecoveryAttempts } from './gap.ts';

const rounded = (rate: number) => Number(rate.toFixed(4));

/** A rate over only some of the cases could not be compared with the rates of other nightly runs. */
function computeRate(cases: WatchedCase[], runs: number): NightRate | null {
  const rate = meanRate(cases.map(({ first }) => first));
  if (rate === null || cases.some(({ first }) => first.runs < runs)) return null;
  const baseline = meanRate(cases.flatMap((each) => each.baseline ?? []));
  return { cases: cases.length, rate: rounded(rate), baseline: baseline && rounded(baseline) };
}

/** Returns what the history keeps of a nightly run's first round. */
function summarizeFirstRound(
  cases: WatchedCase[],
  runs: number,
): Pick<Night, 'tuned' | 'holdouts' | 'categories' | 'counts'> {
  const tuned = cases.filter(({ holdout }) => !holdout);
  const holdouts = cases.filter(({ holdout }) => holdout);
  const counts = cases.flatMap(({ stamp, first }) => (first.runs < runs ? [] : [[stamp, [first.passes, first.runs]]]));
  return {
    tuned: computeRate(tuned, runs),
    holdouts: computeRate(holdouts, runs),
    categories: groupByCategory(tuned).flatMap(([name, members]) => {
      const rate = computeRate(members, runs);
      return rate ? { name, ...rate } : [];
    }),
    counts: counts.length > 0 ? Object.fromEntries(counts) : undefined,
  };
}

function packFurtherAttempts(cases: WatchedCase[], tallies: NightEvidence['tallies']): Night['further'] {
  const counts = cases.flatMap(({ id, stamp, first }) => {
    const { passes, runs } = tallies.get(id) ?? first;
    return runs > first.runs ? [[stamp, [passes - first.passes, runs - first.runs]]] : [];
  });
  return counts.length > 0 ? Object.fromEntries(counts) : undefined;
}

/** This is all that one nightly run observed. */
export interface NightEvidence {
  at: string;
  /** This is the time of the last full recording. */
  baseline: string | null;
  rules: Rules;
  cases: WatchedCase[];
  tallies: ReadonlyMap<string, Tally>;
  decision: Decision;
  /** These problems do not come from the attempts. Examples are a setting that nobody approved and a judge that drifts. */
  faults: Reason[];
  /** These say what could not be measured, for reasons that the gate does not know. */
  gaps: Reason[];
  /** These are each case's attempts, and what one took in the baseline. */
  spend?: Spender[];
}

/** Assesses a nightly run that could not run anything. */
export const unmeasuredNight = (at: string, gaps: Reason[]): NightAssessment => ({
  at,
  baseline: null,
  status: 'not_measured',
  tuned: null,
  holdouts: null,
  findings: summarizeReasons(gaps, at).map((finding) => ({ ...finding, unmeasured: true })),
  back: [],
});

/** Lists the findings that must still be measured back at baseline. A new baseline ends the earlier ones. */
export const listOpenFindings = ({ incident }: History, baseline: string | null): DriftFinding[] =>
  incident && !isSuperseded(incident, baseline) ? incident.findings : [];

/** Plans the attempts that follow the gate's: those that would confirm a fall, and those that would prove a recovery. */
export function planFurtherAttempts(
  { at, baseline, rules, cases, tallies }: Pick<NightEvidence, 'at' | 'baseline' | 'rules' | 'cases' | 'tallies'>,
  history: History,
): Map<string, number> {
  const open = listOpenFindings(history, baseline);
  const known = new Set(open.flatMap((finding) => finding.cases));
  const unknown = cases.filter(({ id }) => !known.has(id));
  return new Map([
    ...planFallAttempts(unknown, tallies, readPast(history, at, baseline), rules),
    ...planRecoveryAttempts(open, cases, tallies, rules.baseline_runs),
  ]);
}

/** The gate tests a lucky baseline again every night. So a case that passes at all must also be below its earlier runs. */
function dropDoubtfulFlips({ decision, rules, cases, tallies }: NightEvidence, fallen: Reason[]): Finding[] {
  if (rules.confirm === 0) return decision.findings;
  const isDoubtful = (reason: Reason) =>
    reason.code === 'flip' &&
    !decision.attributions.get(reason.subject)?.check &&
    (tallies.get(reason.subject)?.passes ?? 0) > 0 &&
    !includesFinding(fallen, reason);
  const kept = decision.findings.filter((finding) => !isDoubtful(finding));
  const failing = new Set(
    conclude(kept)
      .reasons.filter(isAboutOneCase)
      .map(({ subject }) => subject),
  );
  // A bar with no cause of its own was broken by a flip, and goes with it.
  const isStillBroken = (name: string) =>
    [...decision.categories, decision.overall].some((group) => group.name === name && group.cause) ||
    cases.some(({ id, category }) => failing.has(id) && [category, 'overall'].includes(name));
  return kept.filter(({ code, subject }) => code !== 'broken_bar' || isStillBroken(subject));
}

/** Applies every rule of the nightly run. docs/gate.md explains them, and `npm run bench:drift` measures them. */
export function assessNight(evidence: NightEvidence, history: History): NightAssessment {
  const { at, baseline, cases, tallies, decision, spend } = evidence;
  const open = listOpenFindings(history, baseline);
  const complete = cases.filter(({ first }) => first.runs >= evidence.rules.runs);
  const unmeasured = unmeasuredNight(at, listGaps(evidence)).findings;
  const measured = isMeasured(unmeasured);

  const totals = pairWithBaseline(cases, ({ id }) => tallies.get(id));
  const cost = spend && measured ? compareCost(spend, evidence.rules) : undefined;
  const fallen = findFalls(cases, tallies, readPast(history, at, baseline));
  const findings = dropDoubtfulFlips(evidence, fallen);
  const direct = [
    ...toDriftFindings({ ...decision, findings }, cases, totals, at),
    ...summarizeReasons([...evidence.faults, ...(cost?.rise ? [cost.rise] : [])], at),
  ];

  const origin = chooseOrigin(history, cases, baseline);
  const fromOrigin = attachOrigin(complete, origin);
  const hasEnded = (finding: DriftFinding) => {
    if (!measured || includesFinding(direct, finding)) return false;
    if (!hasRecovered(finding, cases, tallies, evidence.rules.baseline_runs)) return false;
    if (finding.code === 'overfitting') return buildPools(fromOrigin, at, []).every(isGapClosed);
    return finding.code !== 'cost_rise' || (cost?.back ?? true);
  };
  const back = open.filter(hasEnded);
  const recovered = back.some(({ code, cases }) => cases.length > 0 || code === 'overfitting');

  const earlier = recovered ? [] : selectPoolableNights(history.nights, baseline);
  const tuned = cases.filter(({ holdout }) => !holdout);
  const falls = findFalls(tuned, tallies, readPast(history, at, baseline, recovered));
  const pools = buildPools(complete, at, earlier);
  const findSlideBeside = (findings: DriftFinding[]) =>
    findSlide(pools, new Set([...direct, ...open, ...findings].filter(isAboutOneCase).map(({ subject }) => subject)));
  const slide = findSlideBeside(falls);
  // When all cases slide, one that still passes is a part of that problem.
  const isOwnProblem = (fall: DriftFinding) =>
    slide.length === 0 || !isPassing(tallies.get(fall.subject) ?? noAttempts);
  const own = falls.filter((fall) => !includesFinding(direct, fall) && isOwnProblem(fall));
  const wrong = [
    ...direct.map((each) => ({ ...falls.find((fall) => findingKey(fall) === findingKey(each)), ...each })),
    ...own,
    ...(own.length < falls.length ? findSlideBeside(own) : slide),
    ...findGap(buildPools(fromOrigin, at, earlier)),
  ];
  const waiting = measured && open.length > back.length;
  return {
    at,
    baseline,
    status: wrong.length > 0 || waiting ? 'alert' : measured ? 'quiet' : 'not_measured',
    ...summarizeFirstRound(cases, evidence.rules.runs),
    further: packFurtherAttempts(complete, tallies),
    recovered: recovered || undefined,
    findings: [...wrong, ...unmeasured],
    back: back.map(findingKey),
    origin: measured ? origin : undefined,
  };
}

/** If the run says why it stopped, the gate's list of the cases that did not run adds nothing. */
function listGaps({ gaps, decision }: NightEvidence): Reason[] {
  const seen = conclude(decision.findings).reasons.filter(isUnmeasuredReason);
  return [...gaps, ...seen.filter(({ code }) => gaps.length === 0 || code !== 'not_run')];
}

const verdicts = { quiet: 'pass', alert: 'fail', not_measured: 'inconclusive' } as const;

export const getNightVerdict = ({ status }: NightAssessment): Verdict => verdicts[status];

/** Returns the gate's decision with the nightly run's findings in place of its own. */
export function toNightDecision(decision: Decision, night: NightAssessment, open: DriftFinding[]): Decision {
  const { findings, back } = night;
  const waiting = isMeasured(findings)
    ? open.filter((each) => !includesFinding(findings, each) && !back.includes(findingKey(each)))
    : [];
  const found = [
    ...findings.map(({ code, subject, message, unmeasured }) =>
      (unmeasured ? asGap : asFailure)({ code, subject, message }),
    ),
    ...waiting.map(({ subject, message }) =>
      asFailure({
        code: 'not_recovered',
        subject,
        message: `Not yet measured back at baseline. When last seen: ${message}`,
      }),
    ),
    ...decision.findings.filter(({ level }) => level === 'warning'),
  ];
  // A nightly run has no base commit to try a flip on. The history says what changed instead.
  const alerted = new Set([...findings, ...waiting].flatMap(({ cases }) => cases));
  const changes = new Map(
    [...decision.changes].map(([id, change]) => [id, change === 'flip' && !alerted.has(id) ? 'unresolved' : change]),
  );
  return { ...decision, changes, findings: found, attributions: new Map() };
}
