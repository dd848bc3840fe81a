import { getBar, type Rules } from '../core/policy.ts';
import { type Counts, isPassing, meanRate, noAttempts } from '../core/tally.ts';
import { sum } from '../stats/distribution.ts';
import { confidenceInterval } from '../stats/estimates.ts';
import { fitRates } from '../stats/fit.ts';
import { type Beta, countFailures, failureChances, failureTail, updateBeta } from '../stats/p-values.ts';
import type { GateCase } from './decision.ts';
import { groupByCategory } from './groups.ts';
import { type CaseState, flipFinder, getCaseState, isReproduced } from './standing.ts';
import { thresholds } from './thresholds.ts';

export interface Forecast {
  /** The chance that a harmless change is blocked. */
  falseBlock: number;
  /** The chance that a passing case is caught when its rate drops to `brokenRate`. */
  catchBroken: number;
  /** Cases that both pass and miss, and that either would not be caught or would block harmless changes. */
  unstable: string[];
  /** For a harmless change that selects every case, a bar's further rounds aside. */
  attempts: number;
}

/** A case that drops to 0 is always caught, so the forecast is for one that still passes now and then. */
export const brokenRate = 0.2;

/** A Beta worth so many attempts that it is a fixed rate. */
const broken: Beta = { passes: brokenRate * 1e9, misses: (1 - brokenRate) * 1e9 };

/** Paths less likely than this are not followed, which keeps a large `runs` or `confirm` quick. */
const negligible = 1e-7;

type Recorded = GateCase & { baseline: Counts };

/** What the gate will do with these cases, worked out along every path that their attempts can take. */
export function forecast(cases: GateCase[], rules: Rules): Forecast {
  const recorded = cases.flatMap((each) => (each.baseline ? { ...each, baseline: each.baseline } : []));
  const rates = fitRates(recorded.map(({ baseline }) => baseline));
  const find = flipFinder(cases, rules);

  const known = new Map<string, { harmless: Prospect; broken: Prospect }>();
  const prospects = recorded.map((each) => {
    const stand = (counts: Counts) => getCaseState(each, { ...noAttempts, ...counts }, rules, find);
    const kind = `${each.baseline.passes}/${each.baseline.runs} ${stand(noAttempts).strict}`;
    const both = known.get(kind) ?? {
      harmless: prospectOf(stand, updateBeta(rates, each.baseline), rules),
      broken: prospectOf(stand, broken, rules),
    };
    known.set(kind, both);
    return { ...each, ...both };
  });

  const risks = [...prospects.map(({ harmless }) => harmless.blocks), ...barRisks(recorded, rates, rules)];
  const passing = prospects.filter(({ baseline }) => isPassing(baseline));
  const mixed = prospects.filter(({ baseline }) => baseline.passes > 0 && countFailures(baseline) > 0);
  return {
    falseBlock: 1 - risks.reduce((clear, risk) => clear * (1 - risk), 1),
    catchBroken: sum(passing.map((each) => each.broken.blocks)) / Math.max(1, passing.length),
    unstable: mixed.filter((each) => each.broken.blocks < 0.5 || each.harmless.blocks > 0.05).map(({ id }) => id),
    attempts: sum(prospects.map(({ harmless }) => harmless.attempts)) + (cases.length - recorded.length) * rules.runs,
  };
}

interface Prospect {
  blocks: number;
  attempts: number;
}

function prospectOf(stand: (counts: Counts) => CaseState, belief: Beta, rules: Rules): Prospect {
  const prospect = { blocks: 0, attempts: 0 };
  // The chance of reaching each tally, by runs and then by passes. A round only ever adds runs.
  const reached = [new Map([[0, 1]])];
  for (let runs = 0; runs < reached.length; runs++) {
    for (const [passes, chance] of reached[runs] ?? []) {
      if (chance < negligible) continue;
      const standing = stand({ passes, runs });
      const { more } = standing;
      prospect.attempts += chance * more;
      if (more === 0) {
        if (blocks(standing, rules)) prospect.blocks += chance;
        continue;
      }
      const next = reached[runs + more] ?? new Map<number, number>();
      reached[runs + more] = next;
      failureChances(updateBeta(belief, { passes, runs }), more).forEach((share, misses) => {
        next.set(passes + more - misses, (next.get(passes + more - misses) ?? 0) + chance * share);
      });
    }
  }
  return prospect;
}

function blocks(standing: CaseState, rules: Rules): boolean {
  if (standing.finding === 'flip' || isReproduced(standing)) return true;
  if (standing.finding === 'suspect') return rules.on_unresolved === 'fail';
  return rules.confirm === 0 && standing.strict && countFailures(standing.tally) > 0;
}

/** For each group, the chance that it breaks its bar by luck. With confirmation, that is at most its threshold. */
function barRisks(cases: Recorded[], rates: Beta, rules: Rules): number[] {
  const riskOf = (members: Recorded[], bar: number | undefined, threshold: number) => {
    const rate = meanRate(members.map(({ baseline }) => baseline)) ?? 0;
    const runs = members.length * rules.runs;
    if (rules.confirm > 0) return confidenceInterval({ passes: rate * runs, runs })[0] < (bar ?? rate) ? threshold : 0;
    const beliefs = members.map(({ baseline }) => updateBeta(rates, baseline));
    return failureTail(beliefs, rules.runs, Math.floor(runs * (1 - (bar ?? rate)) + 1e-9) + 1);
  };
  if (cases.length === 0) return [];
  const categories = groupByCategory(cases);
  return [
    riskOf(cases, rules.bars.overall, thresholds.overall.convict),
    ...categories.map(([name, members]) => {
      const bar = getBar(rules.bars, name);
      return bar === 1 ? 0 : riskOf(members, bar, thresholds.category.convict / categories.length);
    }),
  ];
}
