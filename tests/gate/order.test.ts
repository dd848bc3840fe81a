// The real queue makes these attempts. Each has a fixed result, and ends after a random time.
import { expect, test } from 'vitest';
import { playOnClock } from '../../bench/speed/slots.ts';
import { searchRules } from '../../src/flows/mutate/search/suite-search.ts';
import { decide } from '../../src/gate/rule/decide.ts';
import { seededRandom } from '../../src/gate/simulate.ts';
import { scaleRuns } from '../support/property.ts';
import { counts, rulesWith } from './play.ts';

const seeds = Array.from({ length: scaleRuns(100) }, (_, seed) => seed);

/** `draw` gives an attempt from a random number that depends only on the seed, the case, the version and the number. */
async function playInSomeOrder(steps, seed, order, draw) {
  const timing = seededRandom(order);
  const asked = [];
  const { result } = await playOnClock(steps, (id, version, number) => {
    const key = `${id} ${version} ${number}`;
    asked.push(key);
    const random = seededRandom([...key].reduce((hash, letter) => Math.imul(hash, 31) + letter.charCodeAt(0), seed));
    return { attempt: draw(id, version, random), time: 1 / timing() };
  });
  return { result, asked: asked.sort() };
}

test('a check asks for the same attempts and decides the same, in whatever order they end', async () => {
  const verdicts = new Set();
  for (const seed of seeds) {
    const random = seededRandom(seed);
    const pick = (...items) => items[Math.floor(random() * items.length)];
    const cases = Array.from({ length: 8 }, (_, id) => {
      const base = pick(1, 1, 1, 0.9, 0.5, 0);
      const baseline = pick(counts('12/12'), counts(`${Math.round(12 * base)}/12`), undefined);
      return { id: `${id}`, category: pick('a', 'b'), baseline, rates: { base, head: pick(base, base, base, 0.6, 0) } };
    });
    const spoiled = pick(0, 0.1, 0.3);
    function draw(id, side, random) {
      if (random() < spoiled) return { outcome: 'error', error: 'api' };
      if (random() < cases[id].rates[side]) return { outcome: 'pass', passed_checks: ['one', 'two'] };
      const [failed, passed] = random() < 0.5 ? ['one', 'two'] : ['two', 'one'];
      return { outcome: 'fail', failed_checks: { [failed]: { criterion: failed } }, passed_checks: [passed] };
    }
    const rules = rulesWith({ bars: { overall: 0.8, categories: { a: pick(0.5, 1) } }, confirm: pick(3, 20) });
    const play = (order, runsAhead) =>
      playInSomeOrder(decide({ cases, rules, hasBase: true, runsAhead }), seed, order, draw);
    const first = await play(1, false);
    expect(await play(2, true), `seed ${seed}`).toEqual(first);
    expect(await play(3, true), `seed ${seed}`).toEqual(first);
    for (const { code } of first.result.findings) verdicts.add(code);
  }
  expect([...verdicts]).toEqual(expect.arrayContaining(['flip', 'broken_bar', 'case_error']));
});

// With many rules, a search lasts long enough to make several attempts at once.
test.each([
  [2, 4, [0, 2, 3]],
  [2, 6, [0, 3, 4]],
  [16, 6, [0, 3, 4]],
  [16, 30, [0, 15, 29]],
])('so does a search for guarded rules, with %i cases at once and %i rules', async (width, rules, needed) => {
  let caught = 0;
  for (const seed of seeds) {
    const random = seededRandom(seed);
    const cases = Array.from({ length: 8 }, (_, id) => ({
      id: `${id}`,
      lists: [[...Array(rules).keys()]],
      rate: random() < 0.7 ? 1 : 0.7,
      // Several cases need the same rules, so what one knows of the others matters.
      needs: needed.filter(() => random() < 0.3),
    }));
    function draw(id, version, random) {
      if (random() < 0.1 * (seed % 3)) return { outcome: 'error', error: 'api' };
      const falls = version !== 'project' && cases[id].needs.some((rule) => version.includes(rule));
      return { outcome: !falls && random() < cases[id].rate ? 'pass' : 'fail' };
    }
    const play = (order) => playInSomeOrder(searchRules({ rules, cases, runs: 3, width }), seed, order, draw);
    const first = await play(1);
    expect(await play(2), `seed ${seed}`).toEqual(first);
    caught += first.result.rules.filter(({ status }) => status === 'caught').length;
  }
  expect(caught).toBeGreaterThan(2 * seeds.length);
});
