import { defaultRules, type Rules } from '../../src/core/policy.ts';
import { forecast } from '../../src/gate/forecast.ts';
import { confidenceInterval } from '../../src/stats/estimates.ts';
import { seeded } from '../random.ts';
import { type Shape, tuned, wild } from '../suites.ts';
import {
  attemptsPerCase,
  type Change,
  falseBlocks,
  harmless,
  likeTuned,
  otherShapes,
  regressions,
} from './scenarios.ts';
import { record, simulate } from './simulate.ts';

const rules: Rules = { ...defaultRules, bars: { overall: 0.9, default: 0.8, categories: {} } };
const suites = ['tuned', 'wild'] as const;
const shapes = { tuned, wild };
const seed = 1;
const pullRequests = { harmless: 10_000, harmful: 3_000, others: 3_000, few: 500, baselines: 100 };

const percent = (rate: number) => `${Number((rate * 100).toFixed(rate < 0.1 ? 2 : 1))}%`;
const row = (...cells: string[]) => console.log(`| ${cells.join(' | ')} |`);

function table(title: string, ...head: string[]): void {
  console.log(`\n${title}\n`);
  row(...head);
  row(...head.map(() => '---'));
}

function blockedIn({ blocked, pullRequests: runs }: ReturnType<typeof simulate>): string {
  return `${percent(blocked / runs)} (${confidenceInterval({ passes: blocked, runs }).map(percent).join(' to ')})`;
}

function must(met: boolean, target: string): string {
  if (!met) process.exitCode = 1;
  return met ? target : `${target} MISSED`;
}

function targets(): void {
  const { harmless: many, harmful } = pullRequests;
  table(
    `${many} harmless pull requests and ${harmful} of each regression; 95% intervals.`,
    'Suite',
    'Change',
    'Result',
    'Must',
    'Aim',
  );
  for (const suite of suites) {
    const calm = simulate(shapes[suite], harmless, many, rules, seed);
    const rare = must(calm.blocked / many <= falseBlocks.must, `≤ ${percent(falseBlocks.must)}`);
    row(suite, 'Harmless: blocked', blockedIn(calm), rare, `≤ ${percent(falseBlocks.aim)}`);
    row(suite, 'Harmless: names an unresolved case', percent(calm.unresolved / many), '', '');
    const most = attemptsPerCase.must[suite];
    const cheap = must(calm.attemptsPerCase <= most, `≤ ${most}`);
    row(suite, 'Harmless: attempts per case', calm.attemptsPerCase.toFixed(2), cheap, `≤ ${attemptsPerCase.aim}`);
    for (const { name, change, ...target } of regressions) {
      const outcome = simulate(shapes[suite], change, harmful, rules, seed);
      const caught = must(outcome.blocked / harmful >= target.must[suite], `≥ ${percent(target.must[suite])}`);
      row(suite, `${name}: caught`, blockedIn(outcome), caught, `≥ ${percent(target.aim[suite])}`);
    }
  }
}

function shapesOfSuite(): void {
  table(
    `${pullRequests.others} harmless pull requests on other suites.`,
    'Suite',
    'Blocked',
    'Must',
    'Attempts per case',
  );
  for (const [name, shape] of Object.entries(otherShapes)) {
    const outcome = simulate(shape, harmless, pullRequests.others, rules, seed);
    const rare = must(outcome.blocked / outcome.pullRequests <= falseBlocks.must, `≤ ${percent(falseBlocks.must)}`);
    row(name, blockedIn(outcome), rare, outcome.attemptsPerCase.toFixed(2));
  }
}

function tradeOffs(): void {
  const { others, few } = pullRequests;
  const partial = regressions.slice(1);
  const title = `Other settings: ${others} harmless pull requests and ${few} of each regression.`;
  table(title, 'Settings', 'Suite', 'Harmless: blocked', 'Attempts per case', ...partial.map(({ name }) => name));
  for (const changed of [{ runs: 2 }, { baseline_runs: 24, confirm: 37 }, { baseline_runs: 3 }]) {
    const name = Object.entries(changed).map(([key, value]) => `\`${key}: ${value}\``);
    for (const suite of suites) {
      const run = (change: Change, count: number) =>
        simulate(shapes[suite], change, count, { ...rules, ...changed }, seed);
      const calm = run(harmless, others);
      const caught = partial.map(({ change }) => blockedIn(run(change, few)));
      row(name.join(', '), suite, blockedIn(calm), calm.attemptsPerCase.toFixed(2), ...caught);
    }
  }
}

function forecasts(): void {
  const { baselines, others } = pullRequests;
  const title = `The mean forecast of ${baselines} baselines, against ${others} harmless pull requests.`;
  table(title, 'Suite and rules', 'Blocked: forecast', 'Simulated', 'Attempts per case: forecast', 'Simulated');
  const strict = { ...rules, bars: { ...rules.bars, categories: { 'category-0': 1 } } };
  const settings: [string, Shape, Rules][] = [
    ['tuned', tuned, rules],
    ['wild', wild, rules],
    ['like tuned, one category at 100%', (random) => likeTuned(random, 40), strict],
    ['tuned, `confirm: 0`', tuned, { ...rules, confirm: 0 }],
    ['tuned, `confirm: 0`, `runs: 1`', tuned, { ...rules, confirm: 0, runs: 1 }],
  ];
  for (const [name, shape, setting] of settings) {
    const random = seeded(seed);
    const mean = { falseBlock: 0, attempts: 0 };
    for (let done = 0; done < baselines; done++) {
      const cases = record(random, shape(random), setting);
      const { falseBlock, attempts } = forecast(cases, setting);
      mean.falseBlock += falseBlock / baselines;
      mean.attempts += attempts / cases.length / baselines;
    }
    const outcome = simulate(shape, harmless, others, setting, seed);
    row(
      name,
      percent(mean.falseBlock),
      blockedIn(outcome),
      mean.attempts.toFixed(2),
      outcome.attemptsPerCase.toFixed(2),
    );
  }
}

targets();
shapesOfSuite();
tradeOffs();
forecasts();
