import { expect, test } from 'vitest';
import { listAllChecks } from '../../src/grading/conversation.ts';
import { listCaseEdits } from '../../src/suite/case-edits.ts';
import { hasGainedChecks } from '../../src/suite/gained-checks.ts';
import { loadSuite } from '../../src/suite/load.ts';
import { toy, toyAgent } from '../support/toy.ts';

const [a, b, c, d] = ['a', 'b', 'c', 'd'].map((contains) => ({ contains }));
const run = { run: 'make' };
const coder = { agent: 'coder' };
const verify = 'evals/verify.mjs';

async function load(before, after) {
  const cases = [before, after].map((keys, id) => ({ id: `${id}`, prompt: 'Go.', agent: 'toy', ...keys }));
  const config = { agents: { toy: toyAgent, coder: { type: 'claude-code' } } };
  const repo = toy({ cases, config, files: { [verify]: 'export default () => true;' } });
  const [was, now] = (await loadSuite(repo.dir, 'evals')).cases;
  const { fingerprint } = was;
  const checks = Object.fromEntries(listAllChecks(was).map(({ key }) => [key, { passes: 1, runs: 1 }]));
  return {
    guessed: hasGainedChecks(now, { fingerprint }),
    byKeys: hasGainedChecks(now, { fingerprint, checks }),
    known: listCaseEdits(was, now).length === 0,
  };
}

test.each([
  ['a first check', {}, { checks: [a] }, true],
  ['checks in several places', { checks: [b, d] }, { checks: [a, b, c, d, run] }, true],
  ['a check in the same item, as a new CSV column gives', { checks: [a] }, { checks: [{ ...a, regex: 'x' }] }, true],
  ['checks in turns', { turns: ['x', 'y'] }, { prompt_checks: [a], turns: ['x', { prompt: 'y', checks: [b] }] }, true],
  [
    'a check in another turn',
    { prompt_checks: [a], turns: ['x'] },
    { turns: [{ prompt: 'x', checks: [a, b] }] },
    false,
  ],
  ['a check that lets a hook stop the agent', coder, { ...coder, checks: [{ hook_blocked: true }] }, false],
  ['a check that repeats another', { checks: [a] }, { checks: [a, b, a] }, true],
  ['a check beside a repeated one', { checks: [a, a] }, { checks: [a, a, b] }, true],
  ['a replaced check', { checks: [a, b] }, { checks: [a, c, d] }, false],
  ['a lost `exact`', { checks: [{ ...a, exact: true }] }, { checks: [a, b] }, false],
  ['a check and another prompt', { checks: [a] }, { checks: [a, b], prompt: 'Say a.' }, false],
  ['a check in place of `expected`', {}, { checks: [a], expected: undefined }, false],
  ['a command before an old check', { checks: [{ run: 'test -f x' }] }, { checks: [run, { run: 'test -f x' }] }, false],
  ['a command before the verifier', { verify }, { verify, checks: [run] }, false],
])('%s', async (_, before, after, gained) => {
  expect(await load(before, after)).toEqual({ guessed: gained, byKeys: gained, known: gained });
});

test("with too many sets to try, a line's keys or the base's case prove it", async () => {
  const checks = Array.from({ length: 20 }, (_, index) => ({ contains: `word ${index}` }));
  const before = { checks: checks.filter((_, index) => index % 2) };
  expect(await load(before, { checks })).toEqual({ guessed: false, byKeys: true, known: true });
});
