// Shows how much of the concurrency is in use. The real rules and the real queue run on a virtual clock.

import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Attempt } from '../../src/core/attempt.ts';
import type { Case } from '../../src/core/case.ts';
import { defaultRules } from '../../src/core/policy.ts';
import { searchRules } from '../../src/flows/mutate/search/suite-search.ts';
import { decide } from '../../src/gate/rule/decide.ts';
import { type Random, seededRandom } from '../../src/gate/simulate.ts';
import type { Steps } from '../../src/gate/steps.ts';
import { Measurement, playSteps } from '../../src/runner/measurement.ts';
import { sum } from '../../src/stats/distribution.ts';
import { percent, whole } from '../../src/text/figures.ts';
import { likeTuned, oneFallsTo } from '../accuracy/scenarios.ts';
import { record } from '../accuracy/simulate.ts';
import { drawSuite, ruleCount, type Scenario } from '../mutation/simulate.ts';
import type { Section } from './time.ts';

const [slots, cases, suites] = [16, 60, 2000];

/** Plays a rule, and returns the share of the slots that was in use. `answer` gives an attempt's result and its time. */
export async function playOnClock<Result, Version>(
  steps: Steps<Result, Version>,
  answer: (id: string, version: Version, number: number) => { attempt: Partial<Attempt>; time: number },
) {
  const limit = pLimit(slots);
  const alarms: { at: number; ring(): void }[] = [];
  const spent = { now: 0, busy: 0, attempts: 0 };
  const versions = new Map<string, Measurement>();
  function findVersion(version: Version): Measurement {
    const get = ({ id }: Case, number: number) =>
      limit(async () => {
        const { attempt, time } = answer(id, version, number);
        await new Promise<void>((ring) => alarms.push({ at: spent.now + time, ring }));
        spent.busy += time;
        spent.attempts += 1;
        return { ...attempt, number } as Attempt;
      });
    const source = { get, start: async () => {}, expect() {}, isStopped: () => false, urgency: () => 0, width: slots };
    const measurement = versions.get(String(version)) ?? new Measurement(source);
    versions.set(String(version), measurement);
    return measurement;
  }

  const result = playSteps(steps, (id) => ({ id, agent: 'bot' }) as Case, findVersion);
  for (await setImmediate(); alarms.length > 0; await setImmediate()) {
    const { at, ring } = alarms.sort((a, b) => b.at - a.at).pop() as (typeof alarms)[0];
    spent.now = at;
    ring();
  }
  return { result: await result, ...spent };
}

const flipCoin = (rate: number, random: Random) => ({
  attempt: { outcome: random() < rate ? 'pass' : 'fail' } as const,
  time: random() < 0.1 ? 5 : 1,
});

function playCheck(random: Random) {
  const base = likeTuned(cases)(random);
  const rates = { base, head: oneFallsTo(0)(base, random) };
  const input = { cases: record(random, base, defaultRules), rules: defaultRules, hasBase: true, runsAhead: true };
  return playOnClock(decide(input), (id, side) => flipCoin(rates[side][Number(id)] ?? 0, random));
}

const playMutate = (scenario: Omit<Scenario, 'shape'>) => (random: Random) => {
  const suite = drawSuite({ shape: likeTuned(cases), ...scenario }, random);
  const steps = searchRules({ rules: ruleCount, cases: suite.cases, runs: defaultRules.runs, width: slots });
  return playOnClock(steps, (id, version) => flipCoin(suite.getRate(id, version), random));
};

const workloads = [
  { name: 'A check with one flip', play: playCheck, least: 0.7 },
  ...Object.entries({
    '20 guarded': { guarded: 20 },
    '36 guarded': { guarded: 36 },
    '4 guarded': { guarded: 4 },
    '20 guarded by 3 cases each': { guarded: 20, guards: 3 },
  }).map(([name, scenario]) => ({
    name: `\`mutate\` of ${ruleCount} rules, ${name}`,
    play: playMutate(scenario),
    least: 0.75,
  })),
];

export async function compareSlots(): Promise<Section> {
  const columns = ['Work', 'Attempts', 'Wait, in replies', `Share of ${slots} slots in use`, 'Target'];
  const section: Section = { columns, rows: [], missed: [] };
  for (const { name, play, least } of workloads) {
    const random = seededRandom(1);
    const runs: { now: number; busy: number; attempts: number }[] = [];
    while (runs.length < suites) runs.push(await play(random));
    const mean = (key: keyof (typeof runs)[0]) => sum(runs.map((run) => run[key])) / suites;
    const share = mean('busy') / mean('now') / slots;
    const figures = [mean('attempts'), mean('now')].map((figure) => whole(Math.round(figure)));
    section.rows.push([name, ...figures, percent(share), `≥ ${percent(least)}`]);
    if (share < least) section.missed.push(`${name}: slots in use`);
  }
  return section;
}
