import type { HarnessVersion } from '../../src/flows/mutate/search/steps.ts';
import { searchRules } from '../../src/flows/mutate/search/suite-search.ts';
import { type Random, seededRandom, simulateAttempts, simulateSteps } from '../../src/gate/simulate.ts';
import type { Steps } from '../../src/gate/steps.ts';
import type { Shape } from '../suites.ts';

export const ruleCount = 40;

export interface Scenario {
  shape: Shape;
  /** How many of the rules some case guards. */
  guarded: number;
  /** A case keeps this share of its pass rate without a rule that it guards. */
  kept?: number;
  /** Only cases that pass at least this often are given a rule to guard. */
  leastRate?: number;
  /** How many cases guard each guarded rule. */
  guards?: number;
  /** This many pairs of the other rules say the same thing, so a case fails only without both. */
  twins?: number;
  /** This many guarded rules are exceptions. Their case needs them only while another rule, near them, is there. */
  exceptions?: number;
  runs?: number;
}

/** Answers each probe with coin flips at the case's true rate, and counts the attempts and rounds. */
export const driveProbes = <Result>(
  steps: Steps<Result, HarnessVersion>,
  getRate: (id: string, version: HarnessVersion) => number,
  random: Random,
) => simulateSteps(steps, (id, version, count) => simulateAttempts(count, getRate(id, version), random));

const shuffle = <T>(items: T[], random: Random): T[] =>
  items
    .map((item) => ({ item, place: random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);

/** A case falls when all the rules of `absent` are removed and `present` is not. */
interface Need {
  absent: number[];
  present?: number;
}

/** Each rule's guards are drawn freely, so some cases guard several rules and others none. */
export function drawSuite(scenario: Scenario, random: Random) {
  const { shape, guarded, kept = 0.05, leastRate = 0.7, guards = 1, twins = 0, exceptions = 0 } = scenario;
  const rates = shuffle(shape(random), random);
  const able = [...rates.keys()].filter((id) => (rates[id] ?? 0) >= leastRate);
  const rules = shuffle([...Array(ruleCount).keys()], random);
  const needs = rates.map((): Need[] => []);
  const assign = (need: Need, cases: number) => {
    for (const id of shuffle(able, random).slice(0, cases)) needs[id]?.push(need);
  };
  for (const [index, rule] of rules.slice(0, guarded).entries()) {
    const near = (rule + ruleCount - 1 - Math.floor(3 * random())) % ruleCount;
    assign({ absent: [rule], present: index < exceptions ? near : undefined }, guards);
  }
  for (let twin = 0; twin < twins; twin++) assign({ absent: rules.slice(guarded + 2 * twin).slice(0, 2) }, 1);
  const getRate = (id: string, version: HarnessVersion) => {
    const lacks = (rule: number | undefined) => version !== 'project' && version.includes(rule ?? -1);
    const falls = needs[Number(id)]?.some(({ absent, present }) => absent.every(lacks) && !lacks(present));
    return (rates[Number(id)] ?? 0) * (falls ? kept : 1);
  };
  const cases = rates.map((_, id) => ({ id: String(id), lists: [[...Array(ruleCount).keys()]] }));
  return { cases, getRate, needs, isGuarded: (rule: number) => able.length > 0 && rules.indexOf(rule) < guarded };
}

/** So many freshly drawn suites through the real search. The figures are means for one suite. */
export function simulate(scenario: Scenario, suites: number, seed = 1) {
  const { runs = 3 } = scenario;
  const random = seededRandom(seed);
  const mean = {
    attempts: 0,
    rounds: 0,
    right: 0,
    falselyCaught: 0,
    falselySurvived: 0,
    notMeasured: 0,
    falselyIdle: 0,
  };
  const spent: number[] = [];
  for (let done = 0; done < suites; done++) {
    const { cases, getRate, needs, isGuarded } = drawSuite(scenario, random);
    const steps = searchRules({ rules: ruleCount, cases, runs, width: 16 });
    const { result, attempts, rounds } = driveProbes(steps, getRate, random);
    spent.push(attempts);
    mean.attempts += attempts / suites;
    mean.rounds += rounds / suites;
    for (const [rule, { status }] of result.rules.entries()) {
      const wrong = status === 'caught' ? 'falselyCaught' : status === 'survived' ? 'falselySurvived' : 'notMeasured';
      mean[status === (isGuarded(rule) ? 'caught' : 'survived') ? 'right' : wrong] += 1 / suites;
    }
    for (const [id, role] of result.roles)
      if (role === 'idle' && needs[Number(id)]?.length) mean.falselyIdle += 1 / suites;
  }
  return { ...mean, highAttempts: spent.sort((a, b) => a - b)[Math.floor(0.95 * suites)] ?? 0 };
}
