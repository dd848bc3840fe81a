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
  unstable: string[];
  /** On the head and the base together, for a harmless change that selects every case. */
  attempts: number;
}

/** A passing case that drops to 0 is always caught, so the forecast is for one that still passes now and then. */
export const brokenRate = 0.2;

/** A simulated change gives the head's rate for the base's. It is tried so many times on each kind of case. */
interface Change {
  head(base: number): number;
  samples: number;
}

const harmless: Change = { head: (base) => base, samples: 400 };
const broken: Change = { head: (base) => Math.min(base, brokenRate), samples: 400 };
const neverPasses: Change = { head: () => 0, samples: 40 };

type RecordedCase = GateCase & { baseline: Counts };

const keepRecorded = (cases: GateCase[]): RecordedCase[] =>
  cases.flatMap((each) => (each.baseline ? { ...each, baseline: each.baseline } : []));

/** Cases with the same counts are of one kind, and the real gate is run once on each kind. */
function byKind<Result>(rules: Rules, simulate: (gateCase: RecordedCase) => Result) {
  const known = new Map<string, Result>();
  return (each: RecordedCase): Result => {
    const kind = `${formatFraction(each.baseline)} ${getBar(rules.bars, each.category) === 1 && !each.waived}`;
    const result = known.get(kind) ?? simulate(each);
    known.set(kind, result);
    return result;
  };
}

/** Lists the cases that both pass and fail, and that would not be caught if they never passed again, or would block harmless changes. */
export function listUnstable(cases: GateCase[], rules: Rules): string[] {
  const recorded = keepRecorded(cases);
  return recorded.some(isMixed)
    ? findUnstable(recorded, fitRates(recorded.map(({ baseline }) => baseline)), rules)
    : [];
}

const isMixed = ({ baseline }: RecordedCase) => baseline.passes > 0 && countFailures(baseline) > 0;

function findUnstable(recorded: RecordedCase[], rates: Beta, rules: Rules): string[] {
  const isUnstable = byKind(rules, (each) => {
    const belief = updateBeta(rates, each.baseline);
    const { caught } = simulateKind(each, belief, rules, neverPasses);
    // A flip is confirmed beside the base, so only a rule with no allowance for noise can block often.
    const isStrict = rules.confirm === 0 || rules.on_unresolved === 'fail' || getBar(rules.bars, each.category) === 1;
    return caught < 0.5 || (isStrict && simulateKind(each, belief, rules, harmless).blocks > 0.05);
  });
  return recorded.filter((each) => isMixed(each) && isUnstable(each)).map(({ id }) => id);
}

/** What the gate will do with these cases. */
export function forecast(cases: GateCase[], rules: Rules): Forecast {
  const recorded = keepRecorded(cases);
  const rates = fitRates(recorded.map(({ baseline }) => baseline));
  const findProspect = byKind(rules, (each) => {
    const belief = updateBeta(rates, each.baseline);
    return { ...simulateKind(each, belief, rules, harmless), caught: simulateKind(each, belief, rules, broken).caught };
  });
  const prospects = recorded.map((each) => ({ ...each, ...findProspect(each) }));

  const risks = [
    ...prospects.map(({ blocks }) => blocks),
    ...(recorded.length > 0 ? listOtherRisks(recorded, rates, rules) : []),
  ];
  const passing = prospects.filter(({ baseline }) => isPassing(baseline));
  return {
    falseBlock: 1 - risks.reduce((clear, risk) => clear * (1 - risk), 1),
    catchBroken: sum(passing.map(({ caught }) => caught)) / Math.max(1, passing.length),
    unstable: findUnstable(recorded, rates, rules),
    attempts: sum(prospects.map(({ attempts }) => attempts)) + (cases.length - recorded.length) * rules.runs,
  };
}

interface Prospect {
  /** The chance that a rule with no allowance for noise blocks a harmless change. */
  blocks: number;
  caught: number;
  attempts: number;
}

function simulateKind(gateCase: GateCase, belief: Beta, rules: Rules, { head, samples }: Change): Prospect {
  const random = seededRandom(1);
  const input = { cases: [gateCase], rules: { ...rules, limits: {} }, hasBase: true, only: new Set([gateCase.id]) };
  const prospect = { blocks: 0, caught: 0, attempts: 0 };
  for (let sample = 0; sample < samples; sample++) {
    const base = betaQuantile((sample + 0.5) / samples, belief);
    const { reasons, verdict, attempts } = simulateGate(input, () => ({ head: head(base), base }), random);
    const code = reasons[0]?.code;
    // False flips are limited for the whole run, and not for each case.
    if (code !== undefined && (code !== 'flip' || rules.confirm === 0)) prospect.blocks += 1 / samples;
    if (verdict === 'fail') prospect.caught += 1 / samples;
    prospect.attempts += attempts / samples;
  }
  return prospect;
}

/** The risk of a false flip or, for a literal gate, the chance that each group falls under its bar by luck. */
function listOtherRisks(cases: RecordedCase[], rates: Beta, rules: Rules): number[] {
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
