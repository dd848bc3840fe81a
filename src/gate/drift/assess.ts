import type { Spend } from '../../report/report.ts';
import type { Decision, Reason } from '../decision.ts';
import type { Rules } from '../policy.ts';
import type { Tally } from '../tally.ts';
import { compareCost } from './cost.ts';
import { figuresOf } from './figures.ts';
import { type Finding, holds, isAboutOneCase, isMeasured, keyOf } from './finding.ts';
import { findGap, gapIsBack } from './gap.ts';
import { gateFindings, isGap, summarised } from './gate-findings.ts';
import type { History, Night } from './history.ts';
import { isSuperseded } from './incident.ts';
import { heldToOrigin, originOf } from './origin.ts';
import { poolable, poolsOf, samplesOf, type WatchedCase } from './pool.ts';
import { isBack } from './recovery.ts';
import { findSlide } from './slide.ts';

/** All that was observed on one night. */
export interface Evidence {
  at: string;
  /** When the baseline was last recorded in full. */
  baseline: string | null;
  rules: Rules;
  cases: WatchedCase[];
  tallies: ReadonlyMap<string, Tally>;
  decision: Decision;
  /** What is wrong outside the attempts: a stale baseline, a drifting judge. */
  faults: Reason[];
  /** What could not be measured, for reasons that the gate does not know. */
  gaps: Reason[];
  /** What each case's first round took, and what an attempt took in the baseline. */
  spend?: { cases: Spend[][]; baseline: Spend };
}

export interface Assessment
  extends Pick<Night, 'at' | 'baseline' | 'status' | 'tuned' | 'holdouts' | 'recovered' | 'counts'> {
  findings: Finding[];
  /** The keys of open findings that were measured back at baseline. */
  back: string[];
  origin?: History['origin'];
}

/** A night on which nothing could be run. */
export const unmeasuredNight = (at: string, gaps: Reason[]): Assessment => ({
  at,
  baseline: null,
  status: 'not_measured',
  tuned: null,
  holdouts: null,
  findings: summarised(gaps, at).map((finding) => ({ ...finding, unmeasured: true })),
  back: [],
});

/** The findings still to be measured back. Those from before a new baseline need not be. */
export const openFindings = ({ incident }: History, baseline: string | null): Finding[] =>
  incident && !isSuperseded(incident, baseline) ? incident.findings : [];

/** Applies every rule of the night. docs/drift.md explains them, and `npm run bench:drift` measures them. */
export function assess(evidence: Evidence, history: History): Assessment {
  const { at, baseline, cases, tallies, decision, spend } = evidence;
  const open = openFindings(history, baseline);
  const complete = cases.filter(({ first }) => first.runs >= evidence.rules.runs);
  const unmeasured = unmeasuredNight(at, gapsOf(evidence)).findings;
  const measured = isMeasured(unmeasured);

  const failures = decision.reasons.filter((reason) => !isGap(reason));
  const totals = samplesOf(cases, ({ id }) => tallies.get(id));
  const cost = spend && measured ? compareCost(spend.cases, spend.baseline) : undefined;
  const direct = [
    ...gateFindings(failures, cases, totals, at),
    ...summarised([...evidence.faults, ...(cost?.rise ? [cost.rise] : [])], at),
  ];

  const origin = originOf(history, cases, baseline);
  const fromOrigin = heldToOrigin(complete, origin);
  const hasEnded = (finding: Finding) => {
    if (!measured || holds(direct, finding)) return false;
    if (!isBack(finding, cases, tallies, evidence.rules.baseline_runs)) return false;
    if (finding.code === 'overfitting') return poolsOf(fromOrigin, at, []).every(gapIsBack);
    return finding.code !== 'cost_rise' || (cost?.back ?? true);
  };
  const back = open.filter(hasEnded);
  const recovered = back.some(({ code, cases }) => cases.length > 0 || code === 'overfitting');

  const earlier = recovered ? [] : poolable(history.nights, baseline);
  const explained = new Set([...direct, ...open].filter(isAboutOneCase).map(({ subject }) => subject));
  const wrong = [
    ...direct,
    ...findSlide(poolsOf(complete, at, earlier), explained),
    ...findGap(poolsOf(fromOrigin, at, earlier)),
  ];
  const waiting = measured && open.length > back.length;
  return {
    at,
    baseline,
    status: wrong.length > 0 || waiting ? 'alert' : measured ? 'quiet' : 'not_measured',
    ...figuresOf(cases, evidence.rules.runs),
    recovered: recovered || undefined,
    findings: [...wrong, ...unmeasured],
    back: back.map(keyOf),
    origin: measured ? origin : undefined,
  };
}

/** Where the run says why it stopped, the gate's list of what did not run adds nothing. */
function gapsOf({ gaps, decision }: Evidence): Reason[] {
  const seen = decision.reasons.filter(isGap);
  return [...gaps, ...seen.filter(({ code }) => gaps.length === 0 || code !== 'not_run')];
}
