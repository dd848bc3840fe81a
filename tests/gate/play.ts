import { formatFraction } from '../../src/core/baseline.ts';
import { defaultRules, presets } from '../../src/core/policy.ts';
import { conclude } from '../../src/core/reason.ts';
import { addAttempts, noAttempts } from '../../src/core/tally.ts';
import { decide } from '../../src/gate/rule/decide.ts';
import { simulateSteps } from '../../src/gate/simulate.ts';

/** "11/12" as baseline counts. */
export function counts(text, errors = 0) {
  const [passes, runs] = text.split('/').map(Number);
  return { passes, runs, errors };
}

/**
 * `does` is what the case's attempts do on the head, over and over: p passes, f fails, and a is an error of the agent.
 * x is an API that keeps failing, and - a run that has stopped. `onBase` is the same for the base, which passes by default.
 */
export const gateCase = (id, does = 'p', more = {}) => ({
  id,
  category: 'basic',
  baseline: counts('12/12'),
  does,
  ...more,
});

export const many = (count, does = 'p', more = {}) =>
  Array.from({ length: count }, (_, index) => gateCase(`${more.category ?? 'case'}-${does}-${index}`, does, more));

/** Does `start`, and passes from then on. */
export const once = (start) => start.padEnd(200, 'p');

export const rulesWith = ({ bars, preset = 'standard', ...rules } = {}) => ({
  ...defaultRules,
  preset,
  ...presets[preset],
  ...rules,
  written: rules,
  bars: { categories: {}, ...bars },
});

const outcomes = { p: 'pass', f: 'fail', a: 'error' };
const usualSpend = { tokens: 1000, usd: 0.01, duration_ms: 1000 };

/** Feeds the gate until it decides. A case's `spend(side, index)` may say what its attempts take. */
export function play(cases, settings = {}, input = {}) {
  const rules = rulesWith(settings);
  const byId = new Map(cases.map((each) => [each.id, each]));
  const tallies = { head: new Map(), base: new Map() };
  const requests = [];
  const { result: decision, rounds } = simulateSteps(
    decide({ cases, rules, hasBase: true, ...input }),
    (id, side, count) => {
      const { does, onBase = 'p', spend } = byId.get(id);
      const pattern = side === 'head' ? does : onBase;
      const before = tallies[side].get(id) ?? noAttempts;
      const batch = { attempts: [], short: undefined };
      for (let index = before.runs; index < before.runs + count && !batch.short; index++) {
        const letter = pattern[index % pattern.length];
        if (letter in outcomes)
          batch.attempts.push({ outcome: outcomes[letter], ...usualSpend, ...spend?.(side, index) });
        else if (letter === '-') batch.short = 'stopped';
        else Object.assign(batch, { short: 'errors', spoiled: [...Array(count).keys()].slice(index - before.runs) });
      }
      requests.push({ id, side, count, before });
      tallies[side].set(id, addAttempts(before, batch));
      return batch;
    },
  );
  const codes = (reasons) => reasons.map(({ code, subject }) => `${code} ${subject}`);
  const got = (id, side = 'head') => formatFraction(tallies[side].get(id) ?? noAttempts);
  const cause = (id) => decision.attributions.get(id)?.cause;
  const concluded = conclude(decision.findings);
  return {
    ...decision,
    ...concluded,
    decision,
    rules,
    rounds,
    requests,
    tallies,
    got,
    cause,
    codes: codes(concluded.reasons),
    warned: codes(concluded.warnings),
  };
}

/** The same with no base commit, as in a nightly run. */
export const playAlone = (cases, settings = {}) => play(cases, settings, { hasBase: false });
