import type { AttemptSpend } from '../core/spend.ts';
import { limitNames, readSpend } from '../core/spend.ts';
import type { Counts } from '../core/tally.ts';
import { sum } from './distribution.ts';
import type { Beta } from './p-values.ts';
import { countFailures, failureChances, prior } from './p-values.ts';

/** The package is slow to load, and `validate` needs it only for a forecast. */
let findQuantile: typeof quantile | undefined;

function quantile(share: number, alpha: number, beta: number): number {
  findQuantile ??= require('@stdlib/stats-base-dists-beta-quantile') as typeof quantile;
  return findQuantile(share, alpha, beta);
}

/** The exact 95% interval for a pass rate, of Clopper and Pearson (1934). The counts need not be whole. */
export function confidenceInterval({ passes, runs }: Counts): [number, number] {
  const misses = runs - passes;
  return [passes > 0 ? quantile(0.025, passes, misses + 1) : 0, misses > 0 ? quantile(0.975, passes + 1, misses) : 1];
}

/**
 * By k: the chance that k attempts of a case all pass, averaged over the measured cases. The estimate is
 * C(passes, k) / C(runs, k), which has no bias (Yao et al. 2024, τ-bench), so k ends at the fewest runs of any case.
 */
export function passK(cases: Counts[]): Record<string, number> {
  const measured = cases.filter(({ runs }) => runs > 0);
  const fewest = measured.reduce((least, { runs }) => Math.min(least, runs), measured[0]?.runs ?? 0);
  const totals = new Array<number>(fewest).fill(0);
  for (const { passes, runs } of measured) {
    let chance = 1;
    for (let k = 0; k < Math.min(fewest, passes); k++) {
      chance *= (passes - k) / (runs - k);
      totals[k] = (totals[k] ?? 0) + chance;
    }
  }
  return Object.fromEntries(totals.map((total, k) => [k + 1, total / measured.length]));
}

export const betaQuantile = (share: number, { passes, misses }: Beta): number => quantile(share, passes, misses);

/** The mean over cases, each weighing the same, and the variance of that estimate. A case with no values is left out. */
export function meanOfMeans(cases: number[][]): { mean: number; variance: number } {
  const measured = cases.filter(({ length }) => length > 0);
  const average = (values: number[]) => sum(values) / values.length;
  const varianceOfMean = (values: number[]) => {
    const mean = average(values);
    return average(values.map((value) => (value - mean) ** 2)) / Math.max(1, values.length - 1);
  };
  return { mean: average(measured.map(average)), variance: sum(measured.map(varianceOfMean)) / measured.length ** 2 };
}

/** What an attempt takes, with each case weighing the same. Undefined when the attempts do not say. */
export function meanSpend(cases: Partial<AttemptSpend>[][]): AttemptSpend | undefined {
  const [usd, tokens, duration_ms] = limitNames.map((name) => {
    const { mean } = meanOfMeans(cases.map((attempts) => attempts.map((attempt) => readSpend(attempt, name))));
    return Number.isFinite(mean) ? mean : null;
  });
  return duration_ms == null ? undefined : { tokens: tokens ?? 0, usd: usd ?? null, duration_ms };
}

/** From 1/64 to 64. */
const shapes = Array.from({ length: 25 }, (_, step) => 2 ** (step / 2 - 6));

/** How far, in natural logarithms, a fit may stray from the gate's own prior before the cases must argue for it. */
const leash = 2;

/** The Beta distribution of pass rates that best explains a suite's counts (empirical Bayes), found on a grid. */
export function fitRates(cases: Counts[]): Beta {
  const missesByRuns = new Map<number, number[]>();
  for (const each of cases) {
    const seen = missesByRuns.get(each.runs) ?? new Array<number>(each.runs + 1).fill(0);
    seen[countFailures(each)] = (seen[countFailures(each)] ?? 0) + 1;
    missesByRuns.set(each.runs, seen);
  }
  const fit = (beta: Beta) => {
    const likelihoods = [...missesByRuns].flatMap(([runs, seen]) =>
      failureChances(beta, runs).map((chance, misses) => (seen[misses] ? seen[misses] * Math.log(chance) : 0)),
    );
    const strayed = Math.log(beta.passes / prior.passes) ** 2 + Math.log(beta.misses / prior.misses) ** 2;
    return { beta, score: sum(likelihoods) - strayed / (2 * leash ** 2) };
  };
  const fits = shapes.flatMap((passes) => shapes.map((misses) => fit({ passes, misses })));
  return fits.reduce((best, each) => (each.score > best.score ? each : best)).beta;
}
