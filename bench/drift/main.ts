import { type Random, seededRandom } from '../../src/gate/simulate.ts';
import { renderTable } from '../../src/report/terminal/table.ts';
import { sum } from '../../src/stats/distribution.ts';
import { tuned, wild } from '../suites.ts';
import { type Rates, watch } from './watch.ts';

/** Simulated teams for each figure. Each records its own baseline. */
const teams = Number(process.argv[2] ?? 400);
const month = 30;

const tunedSuite = (): Rates => ({ tuned: tuned(), holdouts: tuned().filter((_, index) => index % 4 === 3) });
const wildSuite = (random: Random): Rates => ({ tuned: wild(random), holdouts: wild(random, 10) });

const scaled = (rates: Rates, tuned: number, holdouts = tuned): Rates => ({
  tuned: rates.tuned.map((rate) => rate * tuned),
  holdouts: rates.holdouts.map((rate) => rate * holdouts),
});

type Night = ReturnType<ReturnType<typeof watch>>;

/** Runs the nights that `plan` lists for every team. */
function simulate(seed: number, suite: (random: Random) => Rates, plan: (rates: Rates) => Rates[]): Night[][] {
  const random = seededRandom(seed);
  return Array.from({ length: teams }, () => {
    const rates = suite(random);
    return plan(rates).map(watch(random, rates));
  });
}

const repeat = (nights: number, rates: Rates) => new Array<Rates>(nights).fill(rates);

/** A change after a quiet week, whose nights dilute the pools. Teams already in an incident by then are left out. */
const afterQuietWeek = (seed: number, plan: (rates: Rates) => Rates[]) =>
  simulate(seed, tunedSuite, (rates) => [...repeat(7, rates), ...plan(rates)])
    .filter((nights) => !nights[6]?.alert)
    .map((nights) => nights.slice(7));

const rows: string[][] = [];

function figure(name: string, outcomes: boolean[], target?: { most: number } | { least: number }): void {
  const counts = { passes: outcomes.filter(Boolean).length, runs: outcomes.length };
  const rate = counts.passes / counts.runs;
  const share = (value: number) => `${(value * 100).toFixed(2)}%`;
  const met = !target || ('most' in target ? rate <= target.most : rate >= target.least);
  const goal = !target ? '' : 'most' in target ? `≤ ${share(target.most)}` : `≥ ${share(target.least)}`;
  rows.push([name, `${counts.passes} of ${counts.runs}`, share(rate), met ? goal : `${goal} MISSED`]);
  if (!met) process.exitCode = 1;
}

const alerted = (nights: Night[]) => nights.some(({ alert }) => alert);
const isAlert = ({ event }: Night) => event === 'opened' || event === 'reopened';

const quiet = simulate(1, tunedSuite, (rates) => repeat(month, rates)).flat();
figure('Nothing changed: nights that raise an alert', quiet.map(isAlert), { most: 0.003 });
figure(
  'Nothing changed: nights with an alert standing',
  quiet.map(({ alert }) => alert),
  { most: 0.01 },
);
figure(
  'The same, wild suite: nights that raise an alert',
  simulate(2, wildSuite, (rates) => repeat(month, rates))
    .flat()
    .map(isAlert),
  { most: 0.003 },
);

const tenth = afterQuietWeek(3, (rates) => [...repeat(7, scaled(rates, 0.9)), ...repeat(7, rates)]);
figure(
  'Every rate falls by a tenth: reported the first night',
  tenth.map((nights) => alerted(nights.slice(0, 1))),
);
figure(
  '  within 3 nights',
  tenth.map((nights) => alerted(nights.slice(0, 3))),
  { least: 0.9 },
);
figure(
  '  closed in error during its 7 nights',
  tenth.map((nights) => nights.slice(0, 7).some(({ event }) => event === 'closed')),
);
figure(
  '  closed within 3 nights of recovery',
  tenth.map((nights) => nights.slice(7, 10).some(({ event }) => event === 'closed')),
);

const twentieth = afterQuietWeek(4, (rates) => repeat(14, scaled(rates, 0.95)));
figure('Every rate falls by a twentieth: reported within 14 nights', twentieth.map(alerted));

const slipping = afterQuietWeek(5, (rates) => repeat(7, scaled(rates, 1, 0.8)));
figure(
  'Only hold-outs fall, by a fifth: overfitting within 7 nights',
  slipping.map((nights) => nights.some(({ codes }) => codes.includes('overfitting'))),
);

const steadySuite = (): Rates => ({ tuned: new Array(30).fill(1), holdouts: [] });
const withOneAt = (rate: number, rates: Rates) => ({ ...rates, tuned: rates.tuned.with(0, rate) });
for (const [when, quietNights] of [
  ['after a quiet week', 7],
  ['right after recording', 0],
] as const) {
  const nights = simulate(6, steadySuite, (rates) => [
    ...repeat(quietNights, rates),
    ...repeat(7, withOneAt(0.6, rates)),
  ]);
  figure(`One case of 30 falls from 1 to 0.6, ${when}: reported within 7 nights`, nights.map(alerted), { least: 0.8 });
}

const improved = simulate(
  7,
  () => withOneAt(0, steadySuite()),
  (rates) => [...repeat(2, withOneAt(1, rates)), rates],
);
figure('A case that main fixed fails again: reported that night', improved.map(alerted));

console.log(
  `Attempts for each case in a quiet night: ${(sum(quiet.map(({ attempts }) => attempts)) / quiet.length).toFixed(2)}`,
);
console.log(renderTable(['Simulated', 'Count', 'Rate', 'Target'], rows, { color: false, right: ['Count', 'Rate'] }));
