import { noHistory } from '../../src/core/history.ts';
import { defaultRules, type Rules } from '../../src/core/policy.ts';
import { addAttempts, type Counts, noAttempts, type Tally } from '../../src/core/tally.ts';
import { assessNight, planFurtherAttempts } from '../../src/flows/drift/rule/assess.ts';
import { addToHistory } from '../../src/gate/drift/incident.ts';
import { decide } from '../../src/gate/rule/decide.ts';
import { type Random, simulateAttempts, simulateSteps } from '../../src/gate/simulate.ts';
import { sum } from '../../src/stats/distribution.ts';
import { binomial } from '../random.ts';

const rules: Rules = { ...defaultRules, bars: { overall: 0.9, default: 0.8, categories: {} } };

/** Each case's true pass rate. */
export interface Rates {
  tuned: number[];
  holdouts: number[];
}

/** Records a baseline at these rates, and returns a function that runs one night through the real rules. */
export function watch(random: Random, recorded: Rates) {
  const runs = rules.baseline_runs;
  const suite = [...recorded.tuned, ...recorded.holdouts].map((rate, index) => {
    const holdout = index >= recorded.tuned.length;
    const baseline = { passes: binomial(random, runs, rate), runs, errors: 0 };
    return {
      id: String(index),
      identity: `i${index}`,
      stamp: `s${index}`,
      category: holdout ? 'hold-outs' : `c${index % 5}`,
      holdout,
      baseline,
    };
  });
  let history = noHistory;
  let nights = 0;

  return (tonight: Rates) => {
    const rates = [...tonight.tuned, ...tonight.holdouts];
    const tallies = new Map<string, Tally>();
    const firstRounds = new Map<string, Counts>();
    const attempt = (id: string, count: number) => {
      const batch = simulateAttempts(count, rates[Number(id)] ?? 0, random);
      tallies.set(id, addAttempts(tallies.get(id) ?? noAttempts, batch));
      if (!firstRounds.has(id)) firstRounds.set(id, addAttempts(noAttempts, batch));
      return batch;
    };

    const { result: decision } = simulateSteps(
      decide({ cases: suite, rules, fullFirstRound: true }),
      (id, side, count) => (side === 'head' ? attempt(id, count) : { attempts: [] }),
    );
    const cases = suite.map((each) => ({ ...each, first: firstRounds.get(each.id) ?? noAttempts }));
    const at = new Date(Date.UTC(2027, 0, ++nights)).toISOString();
    const evidence = { at, baseline: 'only', rules, cases, tallies, decision, faults: [], gaps: [] };
    for (const [id, count] of planFurtherAttempts(evidence, history)) attempt(id, count);

    const assessed = assessNight(evidence, history);
    const setup = { id: at, scripted: true, models: {}, cli_versions: {}, rubric_versions: {} };
    const { history: after, event } = addToHistory(history, { ...setup, ...assessed });
    history = after;
    return {
      event,
      alert: assessed.status !== 'quiet',
      codes: assessed.findings.map(({ code }) => code),
      attempts: sum([...tallies.values()].map(({ runs }) => runs)) / suite.length,
    };
  };
}
