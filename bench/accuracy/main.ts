import { parseArgs } from 'node:util';
import { defaultRules, type Preset, presets, type Rules } from '../../src/core/policy.ts';
import { forecast } from '../../src/gate/forecast.ts';
import { seededRandom } from '../../src/gate/simulate.ts';
import { sum } from '../../src/stats/distribution.ts';
import type { Shape } from '../suites.ts';
import type { Change } from './scenarios.ts';
import { allFallBy, harmless, largeShapes, likeTuned, mainShapes, oneFallsTo, otherShapes } from './scenarios.ts';
import { record, type Scenario, simulate, simulateBrokenCheck } from './simulate.ts';

const standard: Rules = { ...defaultRules, bars: { overall: 0.9, default: 0.8, categories: {} } };
const withPreset = (preset: Preset): Rules => ({ ...standard, preset, ...presets[preset] });

/** `--scale` multiplies the number of pull requests, and `--only` picks the tables whose title contains a text. */
const { values } = parseArgs({
  options: { scale: { type: 'string', default: '1' }, only: { type: 'string', default: '' } },
});
const scale = Number(values.scale);
const pullRequests = { harmless: 10_000 * scale, harmful: 3000 * scale, few: 1000 * scale };

type Outcome = ReturnType<typeof simulate>;

/** One row of a table. A target is for every suite, or for the suites that it names. */
interface Measure extends Partial<Scenario> {
  name: string;
  count: number;
  read?: 'attemptsPerCase' | 'rounds';
  targets?: Partial<Record<Preset, number | Record<string, number>>>;
}

const { harmless: many, harmful, few } = pullRequests;
const measures: Measure[] = [
  { name: 'Harmless: blocked', count: many, targets: { standard: { tuned: 0.001, wild: 0.003 }, cheap: 0.003 } },
  { name: 'The same with day effects', count: many, daySd: 0.2, targets: { standard: 0.005, cheap: 0.005 } },
  {
    name: 'Harmless: attempts per case',
    count: harmful,
    read: 'attemptsPerCase',
    targets: { standard: { tuned: 3.5, wild: 3.7 }, cheap: { tuned: 2.4, wild: 3.1 } },
  },
  { name: 'Harmless: rounds of waiting', count: few, read: 'rounds' },
  { name: 'A case falls to 0: caught', count: few, change: oneFallsTo(0) },
  { name: 'It falls to 0: rounds of waiting', count: few, change: oneFallsTo(0), read: 'rounds' },
  { name: 'It falls to 0.2', count: harmful, change: oneFallsTo(0.2), targets: { standard: 0.985, cheap: 0.94 } },
  { name: 'It falls to 0.5', count: harmful, change: oneFallsTo(0.5), targets: { standard: 0.8, cheap: 0.69 } },
  {
    name: 'The same, still red after three runs',
    count: harmful,
    change: oneFallsTo(0.5),
    tries: 3,
    targets: { standard: 0.78 },
  },
  {
    name: 'Every rate falls by a fifth',
    count: few,
    change: allFallBy(0.2),
    targets: { standard: { tuned: 0.99, wild: 0.93 } },
  },
  { name: 'Every rate falls by a tenth', count: few, change: allFallBy(0.1), targets: { standard: { tuned: 0.8 } } },
];

const largeMeasures: Measure[] = [
  { name: 'Harmless: blocked', count: few },
  { name: 'A case falls to 0.2', count: few, change: oneFallsTo(0.2), targets: { standard: 0.97 } },
  { name: 'It falls to 0.5', count: few, change: oneFallsTo(0.5), targets: { standard: 0.75 } },
];

const percent = (rate: number) => `${Number((rate * 100).toFixed(rate < 0.1 ? 2 : 1))}%`;
const blockedShare = ({ blocked, pullRequests }: Outcome) => blocked / pullRequests;
const printRow = (...cells: string[]) => console.log(`| ${cells.join(' | ')} |`);

function printHead(title: string, ...head: string[]): void {
  console.log(`\n${title}\n`);
  printRow(...head);
  printRow(...head.map(() => '---'));
}

function measureCell(
  measure: Measure,
  suite: string,
  shape: Shape,
  setting: Pick<Scenario, 'rules' | 'hasBase' | 'waives'>,
): string {
  const { count, read, targets, change = harmless } = measure;
  const outcome = simulate({ ...measure, ...setting, shape, change }, count);
  const value = read ? outcome[read] : blockedShare(outcome);
  const targetOrBySuite = setting.hasBase === false || setting.waives ? undefined : targets?.[setting.rules.preset];
  const target = typeof targetOrBySuite === 'object' ? targetOrBySuite[suite] : targetOrBySuite;
  const missed = target !== undefined && (change === harmless ? value > target : value < target);
  if (missed) process.exitCode = 1;
  return `${read ? value.toFixed(2) : percent(value)}${missed ? ' MISSED' : ''}`;
}

function printTable(
  title: string,
  rows: Measure[],
  shapes: Record<string, Shape>,
  setting: Pick<Scenario, 'rules' | 'hasBase' | 'waives'>,
) {
  printHead(title, 'Change', ...Object.keys(shapes));
  for (const measure of rows) {
    printRow(
      measure.name,
      ...Object.entries(shapes).map(([suite, shape]) => measureCell(measure, suite, shape, setting)),
    );
  }
}

function printOtherShapes(title: string): void {
  printHead(title, 'Suite', 'Blocked', 'With day effects', 'With no base', 'Attempts per case');
  for (const [name, shape] of Object.entries(otherShapes)) {
    const run = (more: Partial<Scenario>) => simulate({ shape, change: harmless, rules: standard, ...more }, harmful);
    const calm = run({});
    const shares = [calm, run({ daySd: 0.2 }), run({ hasBase: false })].map((outcome) =>
      percent(blockedShare(outcome)),
    );
    printRow(name, ...shares, calm.attemptsPerCase.toFixed(2));
  }
}

/** Prints what the gate does with low cases, single checks, a 100% bar and one flaky case. */
function printHardCases(title: string): void {
  printHead(title, 'Situation', 'Result', 'Target');
  const print = (name: string, value: number, target: number, isLimit: boolean, format = percent) => {
    const missed = isLimit ? value > target : value < target;
    if (missed) process.exitCode = 1;
    printRow(name, `${format(value)}${missed ? ' MISSED' : ''}`, `${isLimit ? '≤' : '≥'} ${format(target)}`);
  };
  const run = (shape: Shape, change: Change, rules = standard) => simulate({ shape, change, rules }, harmful);
  for (const name of ['tuned', 'wild'] as const) {
    const withHalf: Shape = (random) => mainShapes[name](random).with(0, 0.5);
    print(
      `A case falls from 0.5 to 0, ${name}: caught`,
      blockedShare(run(withHalf, (rates) => rates.with(0, 0))),
      0.9,
      false,
    );
  }
  const caught = simulateBrokenCheck({ shape: mainShapes.wild, rules: standard }, few);
  print('One check of a failing case falls from 1 to 0: caught', caught, 0.99, false);
  const strict = { ...standard, bars: { default: 1, categories: {} } };
  const six = new Array<number>(6).fill(0.95);
  print('Six cases at 0.95 under a 100% bar: blocked', blockedShare(run(() => six, harmless, strict)), 0.015, true);
  const halved = run(
    () => six.with(0, 1),
    (rates) => rates.with(0, 0.5),
    strict,
  );
  print('One there falls from 1 to 0.5: caught', blockedShare(halved), 0.84, false);
  const { attempts } = run(() => [0.55, ...new Array<number>(11).fill(0.995)], harmless);
  const high = attempts.sort((a, b) => a - b)[Math.floor(0.99 * attempts.length)] ?? 0;
  print('12 cases, one at 0.55: attempts of 99% of checks', high, 250, true, String);
}

const baselines = 5;

function printForecasts(title: string): void {
  printHead(title, 'Suite and rules', 'Blocked: forecast', 'Simulated', 'Attempts per case: forecast', 'Simulated');
  const strict = { ...standard, bars: { ...standard.bars, categories: { 'category-0': 1 } } };
  const settings: [string, Shape, Rules][] = [
    ['tuned', mainShapes.tuned, standard],
    ['wild', mainShapes.wild, standard],
    ['like tuned, one category at 100%', likeTuned(40), strict],
    ['tuned, `confirm: 0`', mainShapes.tuned, { ...standard, confirm: 0 }],
    ['tuned, `confirm: 0`, `runs: 1`', mainShapes.tuned, { ...standard, confirm: 0, runs: 1 }],
  ];
  for (const [name, shape, rules] of settings) {
    const random = seededRandom(1);
    const forecasts = Array.from({ length: baselines }, () => forecast(record(random, shape(random), rules), rules));
    const mean = (key: 'falseBlock' | 'attempts') => sum(forecasts.map((each) => each[key])) / baselines;
    const outcome = simulate({ shape, change: harmless, rules }, harmful);
    printRow(
      name,
      percent(mean('falseBlock')),
      percent(blockedShare(outcome)),
      (mean('attempts') / 40).toFixed(2),
      outcome.attemptsPerCase.toFixed(2),
    );
  }
}

console.log(
  `Simulated: ${many} harmless pull requests for each cell of blocks, and ${few} or ${harmful} for each other cell.`,
);
const twoShapes = { tuned: mainShapes.tuned, wild: mainShapes.wild };
const tables = new Map<string, (title: string) => void>();
for (const preset of ['standard', 'cheap', 'thorough'] as const) {
  tables.set(`\`preset: ${preset}\`, 40 cases.`, (title) =>
    printTable(title, measures, preset === 'standard' ? mainShapes : twoShapes, { rules: withPreset(preset) }),
  );
}
tables.set('The config that `init` writes, 40 cases.', (title) => {
  const rules = { ...defaultRules, bars: { default: 0.8, categories: { 'category-0': 1 } } };
  printTable(title, measures, twoShapes, { rules, waives: true });
});
tables.set('With no base commit, 40 cases.', (title) =>
  printTable(title, measures, twoShapes, { rules: standard, hasBase: false }),
);
for (const preset of ['standard', 'cheap'] as const) {
  tables.set(`\`preset: ${preset}\`, 1,000 cases.`, (title) =>
    printTable(title, largeMeasures, largeShapes, { rules: withPreset(preset) }),
  );
}
tables.set('Hard cases, with `preset: standard`.', printHardCases);
tables.set('Harmless changes on other suites.', printOtherShapes);
tables.set(`The mean forecast of ${baselines} baselines.`, printForecasts);
for (const [title, print] of tables) if (title.includes(values.only)) print(title);
