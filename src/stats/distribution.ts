/** The chances of `least` misses, of one more, and so on. */
export interface Distribution {
  least: number;
  chances: number[];
}

/** Far below any threshold. Dropping such tails keeps a sum over 10,000 cases quick. */
const negligible = 1e-18;

/** A distribution from the ratio of each chance to the one before it, in logarithms so that nothing overflows. */
export function buildDistribution(least: number, most: number, ratio: (misses: number) => number): Distribution {
  const logs = [0];
  let [log, peak] = [0, 0];
  for (let misses = least; misses < most; misses++) {
    log += Math.log(ratio(misses));
    peak = Math.max(peak, log);
    logs.push(log);
  }
  const weights = logs.map((each) => Math.exp(each - peak));
  const whole = sum(weights);
  return { least, chances: weights.map((weight) => weight / whole) };
}

export function scaleDistribution({ least, chances }: Distribution, weight: number): Distribution {
  const stretched = new Array<number>((chances.length - 1) * weight + 1).fill(0);
  chances.forEach((chance, k) => {
    stretched[k * weight] = chance;
  });
  return { least: least * weight, chances: stretched };
}

/** The distribution of a sum. Adding by halves keeps most of the work on narrow distributions. */
export function addDistributions(spreads: Distribution[]): Distribution {
  if (spreads.length < 2) return spreads[0] ?? { least: 0, chances: [1] };
  const half = spreads.length >> 1;
  const [a, b] = [addDistributions(spreads.slice(0, half)), addDistributions(spreads.slice(half))];
  const chances = new Array<number>(a.chances.length + b.chances.length - 1).fill(0);
  b.chances.forEach((chance, shift) => {
    for (let k = 0; k < a.chances.length; k++) {
      chances[k + shift] = (chances[k + shift] ?? 0) + chance * (a.chances[k] ?? 0);
    }
  });
  const matters = (chance: number) => chance > negligible;
  const first = chances.findIndex(matters);
  return { least: a.least + b.least + first, chances: chances.slice(first, chances.findLastIndex(matters) + 1) };
}

export const upperTail = ({ least, chances }: Distribution, misses: number): number =>
  misses <= least ? 1 : sum(chances.slice(misses - least));

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
