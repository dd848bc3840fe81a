import { formatFraction } from '../core/baseline.ts';
import { getBar, type Rules } from '../core/policy.ts';
import { type Counts, isPassing, meanRate } from '../core/tally.ts';
import { sum } from '../stats/distribution.ts';
import { betaQuantile, fitRates } from '../stats/estimates.ts';
import { type Beta, countFailures, failureTail, updateBeta } from '../stats/p-values.ts';
import type { GateCase } from './decision.ts';
import { groupByCategory } from './groups.ts';
import { thresholds } from './rule/thresholds.ts';
import { seededRandom, simulateGate } from './simulate.ts';

export interface Forecast {
  /** The chance that a harmless change is blocked. It errs on the high side. */
  falseBlock: number;
  /** The chance that a passing case is caught when its rate drops to `brokenRate`. */
  catchBroken: number;
  /** Cases that both pass and fail, and that either would not be caught if they never passed again, or would block harmless changes. */
  unstable: string[];
  /** On the head and the base together, for a harmless change that selects every case. */
  attempts: number;
}

/** A passing case that drops to 0 is always caught, so the forecast is for one that still passes now and then. */
export const brokenRate = 0.2;

/** The simulated changes for each kind of case. */
const samples = 400;
const samplesAtZero = 40;

/** What the gate will do with these cases. Cases with the same counts are of one kind, and the real gate is run on each kind. */
export function forecast(cases: GateCase[], rules: Rules): Forecast {
  const recorded = cases.flatMap((each) => (each.baseline ? { ...each, baseline: each.baseline } : []));
  const rates = fitRates(recorded.map(({ baseline }) => baseline));
  const known = new Map<string, Prospect>();
  const prospects = recorded.map((each) => {
    const kind = `${formatFraction(each.baseline)} ${getBar(rules.bars, each.category) === 1 && !each.waived}`;
    const prospect = known.get(kind) ?? simulateKind(each, updateBeta(rates, each.baseline), rules);
    known.set(kind, prospect);
    return { ...each, ...prospect };
  });

  const risks = [
    ...prospects.map(({ blocks }) => blocks),
    ...(recorded.length > 0 ? listOtherRisks(recorded, rates, rules) : []),
  ];
  const passing = prospects.filter(({ baseline }) => isPassing(baseline));
  const mixed = prospects.filter(({ baseline }) => baseline.passes > 0 && countFailures(baseline) > 0);
  return {
    falseBlock: 1 - risks.reduce((clear, risk) => clear * (1 - risk), 1),
    catchBroken: sum(passing.map(({ caught }) => caught)) / Math.max(1, passing.length),
    unstable: mixed.filter(({ caughtAtZero, blocks }) => !caughtAtZero || blocks > 0.05).map(({ id }) => id),
    attempts: sum(prospects.map(({ attempts }) => attempts)) + (cases.length - recorded.length) * rules.runs,
  };
}

interface Prospect {
  /** The chance that a rule with no allowance for noise blocks a harmless change. */
  blocks: number;
  caught: number;
  /** A fall to zero is caught at least half the time. */
  caughtAtZero: boolean;
  attempts: number;
}

function simulateKind(gateCase: GateCase, belief: Beta, rules: Rules): Prospect {
  const random = seededRandom(1);
  const input = { cases: [gateCase], rules: { ...rules, limits: {} }, hasBase: true, only: new Set([gateCase.id]) };
  const prospect = { blocks: 0, caught: 0, attempts: 0 };
  for (let sample = 0; sample < samples; sample++) {
    const base = betaQuantile((sample + 0.5) / samples, belief);
    const harmless = simulateGate(input, () => ({ head: base, base }), random);
    const broken = simulateGate(input, () => ({ head: Math.min(base, brokenRate), base }), random);
    const code = harmless.reasons[0]?.code;
    // False flips are limited for the whole run, and not for each case.
    if (code !== undefined && (code !== 'flip' || rules.confirm === 0)) prospect.blocks += 1 / samples;
    if (broken.verdict === 'fail') prospect.caught += 1 / samples;
    prospect.attempts += harmless.attempts / samples;
  }
  const isCaughtAtZero = (_: unknown, sample: number) => {
    const base = betaQuantile((sample + 0.5) / samplesAtZero, belief);
    return simulateGate(input, () => ({ head: 0, base }), random).verdict === 'fail';
  };
  const caughtAtZero =
    prospect.caught >= 0.5 || 2 * Array.from({ length: samplesAtZero }).filter(isCaughtAtZero).length >= samplesAtZero;
  return { ...prospect, caughtAtZero };
}

/** The risk of a false flip or, for a literal gate, the chance that each group falls under its bar by luck. */
function listOtherRisks(cases: (GateCase & { baseline: Counts })[], rates: Beta, rules: Rules): number[] {
  if (rules.confirm > 0) return [thresholds.falseBlocks];
  const groups = [
    [cases, rules.bars.overall] as const,
    ...groupByCategory(cases).map(([name, members]) => [members, getBar(rules.bars, name)] as const),
  ];
  return groups.map(([members, bar]) => {
    const counts = members.map(({ baseline }) => baseline);
    const allowed = members.length * rules.runs * (1 - (bar ?? meanRate(counts) ?? 0));
    return failureTail(
      counts.map((each) => updateBeta(rates, each)),
      rules.runs,
      Math.floor(allowed + 1e-9) + 1,
    );
  });
}
