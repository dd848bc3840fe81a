import { defaultRules } from '../../src/core/policy.ts';
import { noAttempts } from '../../src/core/tally.ts';
import { decide } from '../../src/gate/decide.ts';

/** "11/12" as baseline counts. */
export function counts(text, errors = 0) {
  const [passes, runs] = text.split('/').map(Number);
  return { passes, runs, errors };
}

/** `does` is repeated for as long as attempts are asked: p passes, f fails, a, j and x are the agent's, the judge's and the API's errors, and - is a stopped run. */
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

export const rulesWith = ({ bars, ...rules } = {}) => ({
  ...defaultRules,
  ...rules,
  bars: { categories: {}, ...bars },
});

/** One round of a case, with errors replaced twice at most, as the runner does it. */
function round(tally, does, count) {
  const next = { ...tally };
  for (let left = count, spare = 2; left > 0; left--) {
    const outcome = does[(next.runs + next.errors) % does.length];
    if (outcome === '-') return { ...next, short: 'stopped' };
    if (outcome === 'p' || outcome === 'f') {
      next.runs++;
      next.passes += Number(outcome === 'p');
      continue;
    }
    next.errors++;
    next.agentErrors += Number(outcome === 'a');
    if (spare-- > 0) left++;
    else next.short = 'errors';
  }
  return next;
}

/** Feeds the gate until it decides. */
export function play(cases, settings = {}, { mine, tallies = new Map() } = {}) {
  const rules = rulesWith(settings);
  const does = new Map(cases.map((each) => [each.id, each.does]));
  const rounds = [];
  while (rounds.length < 1000) {
    const step = decide({ cases, rules, tallies, mine });
    if (step.decision) {
      const codes = (reasons) => reasons.map(({ code, subject }) => `${code} ${subject}`);
      const { decision } = step;
      const got = (id) => `${tallies.get(id).passes}/${tallies.get(id).runs}`;
      return {
        ...decision,
        decision,
        rules,
        rounds,
        tallies,
        got,
        codes: codes(decision.reasons),
        warned: codes(decision.warnings),
      };
    }
    rounds.push([...step.more].map(([id, count]) => ({ id, count, before: tallies.get(id) ?? noAttempts })));
    for (const { id, count, before } of rounds.at(-1)) tallies.set(id, round(before, does.get(id), count));
  }
  throw new Error('the gate never decided');
}
