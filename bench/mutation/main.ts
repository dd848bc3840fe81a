import { mainShapes } from '../accuracy/scenarios.ts';
import { ruleCount, type Scenario, simulate } from './simulate.ts';

const suites = Number(process.argv[2] ?? 1000);

/** Trying every rule on every case three times takes five times as many attempts. */
const targets = { attempts: (ruleCount * 40 * 3) / 5, right: 0.95 };

const { tuned, graduated, wild, best, noisiest } = mainShapes;
const shares = [4, 20, 36];

/** The command fails if one of these misses a target. */
const main = Object.entries({ tuned, graduated, wild, best, noisiest }).flatMap(([name, shape]) =>
  shares.map((guarded): [string, Scenario] => [`${name}, ${guarded} guarded`, { shape, guarded }]),
);

/** Noise makes each trial longer, so these miss the target for attempts. docs/benchmarks.md says so. */
const knownToCostMore = ['graduated, 36 guarded', 'noisiest, 36 guarded'];

const half = { shape: tuned, guarded: 20 };
const others: [string, Scenario][] = [
  ['tuned, 40 guarded', { shape: tuned, guarded: 40 }],
  ['tuned, 20 guarded by 3 cases each', { ...half, guards: 3 }],
  ['tuned, 20 guarded, 5 pairs of rules say the same', { ...half, twins: 5 }],
  ['tuned, 20 guarded, 5 of them exceptions', { ...half, exceptions: 5 }],
  ...[0.2, 0.35, 0.5].flatMap((kept) =>
    shares.map((guarded): [string, Scenario] => [
      `tuned, ${guarded} guarded, a case falls to ${kept}`,
      { shape: tuned, guarded, kept },
    ]),
  ),
  ['tuned, 20 guarded, a case falls to 0.5, `runs: 5`', { ...half, kept: 0.5, runs: 5 }],
  ['noisiest, 20 guarded by cases from 0.5 up', { shape: noisiest, guarded: 20, leastRate: 0.5 }],
];

const printRow = (...cells: (string | number)[]) => console.log(`| ${cells.join(' | ')} |`);
const percent = (rules: number) => `${((100 * rules) / ruleCount).toFixed(1)}%`;

console.log(
  `Simulated: ${suites} suites of ${ruleCount} rules and 40 cases for each row. A mark (!) is a missed target.\n`,
);
const head = [
  'Suite',
  'Attempts',
  '95th percentile',
  'Rounds',
  'Right',
  'Falsely caught',
  'Falsely survived',
  'Not measured',
  'Cases falsely said to guard nothing',
];
printRow(...head);
printRow(...head.map(() => '---'));
for (const row of [...main, ...others]) {
  const [name, scenario] = row;
  const outcome = simulate(scenario, suites);
  const [isCostly, isWrong] = [outcome.attempts > targets.attempts, outcome.right / ruleCount < targets.right];
  if (main.includes(row) && (isWrong || (isCostly && !knownToCostMore.includes(name)))) process.exitCode = 1;
  printRow(
    name,
    `${outcome.attempts.toFixed(0)}${isCostly ? ' (!)' : ''}`,
    outcome.highAttempts,
    outcome.rounds.toFixed(0),
    `${percent(outcome.right)}${isWrong ? ' (!)' : ''}`,
    `${((100 * outcome.falselyCaught) / ruleCount).toFixed(3)}%`,
    percent(outcome.falselySurvived),
    percent(outcome.notMeasured),
    outcome.falselyIdle.toFixed(2),
  );
}
