import type { EarlierCase } from '../baseline/differences.ts';
import { guessAddedChecks } from '../baseline/upgrade.ts';
import type { Case, Check } from '../core/case.ts';
import { listTurnChecks } from '../core/case.ts';
import { listChecks } from '../grading/checks/registry.ts';
import { listAllChecks } from '../grading/conversation.ts';
import { fingerprintCase } from './fingerprints.ts';

/** This is one check of a case: a key of one item in one of its lists of checks. */
interface Place {
  list: number;
  item: number;
  name: string;
}

/** A case has a list of checks for each turn, and then its own. */
const listCheckLists = (testCase: Case): Check[][] => [...listTurnChecks(testCase), testCase.checks];

/**
 * Returns a test of whether a case differs from an earlier one only by having more checks. The proof is that taking some
 * checks out gives the earlier fingerprint. `earlier` are the base commit's cases, which may never have been recorded.
 */
export function createGainedChecksTest(cases: Case[], earlier: Case[] = []) {
  const [now, before] = [cases, earlier].map((list) => new Map(list.map((testCase) => [testCase.id, testCase])));
  // Guessing can take many hashes, so the answers are kept.
  const answers = new Map<string, boolean>();
  return (id: string, { fingerprint, checks = {} }: EarlierCase): boolean => {
    const [testCase, was] = [now?.get(id), before?.get(id)];
    if (!testCase || testCase.fingerprint === fingerprint) return false;
    const keys = was?.fingerprint === fingerprint ? listAllChecks(was).map(({ key }) => key) : Object.keys(checks);
    const question = JSON.stringify([id, fingerprint, keys]);
    const answer = answers.get(question) ?? hasOnlyGainedChecks(testCase, fingerprint, keys);
    answers.set(question, answer);
    return answer;
  };
}

function hasOnlyGainedChecks(testCase: Case, fingerprint: string, keys: string[]): boolean {
  const places = listCheckLists(testCase).flatMap((checks, list) =>
    checks.flatMap((check, item) => listChecks(check).map(({ name }) => ({ list, item, name }))),
  );
  for (const added of keys.length > 0 ? findAdded(testCase, places, keys) : guessAddedChecks(places)) {
    if (fingerprintCase(removeChecks(testCase, added), testCase.contents) !== fingerprint) continue;
    if (!mayHelpOthers(testCase, places, added)) return true;
  }
  return false;
}

/** A check with a new key was added. One that repeats another may be old or new, so both sets are returned. */
function findAdded(testCase: Case, places: Place[], keys: string[]): Place[][] {
  const keysNow = places.map((place) => {
    const others = places.filter((other) => other !== place);
    return listAllChecks(removeChecks({ ...testCase, expected: undefined }, others))[0]?.key ?? '';
  });
  const isNew = keysNow.map((key) => !keys.includes(key));
  const isRepeated = keysNow.map((key, index) => keysNow.indexOf(key) < index);
  return [places.filter((_, at) => isNew[at]), places.filter((_, at) => isNew[at] || isRepeated[at])];
}

function removeChecks(testCase: Case, removed: Place[]): Case {
  const [first = [], ...lists] = listCheckLists(testCase).map((checks, list) =>
    checks
      .map((check, item) => {
        const names = removed.filter((place) => place.list === list && place.item === item).map(({ name }) => name);
        return Object.fromEntries(Object.entries(check).filter(([name]) => !names.includes(name)));
      })
      .filter((check) => listChecks(check).length > 0),
  );
  return {
    ...testCase,
    promptChecks: first.length > 0 ? first : undefined,
    turns: testCase.turns?.map((turn, index) => ({ ...turn, checks: lists[index] ?? [] })),
    checks: lists.at(-1) ?? [],
  };
}

/**
 * A `run` check can change the workspace, and so make an old check or the verifier pass if they come after it. A case's
 * first `hook_blocked` check lets an attempt pass that a hook has stopped.
 */
function mayHelpOthers({ verify }: Case, places: Place[], added: Place[]): boolean {
  const hooks = places.filter(({ name }) => name === 'hook_blocked');
  if (hooks.length > 0 && hooks.every((place) => added.includes(place))) return true;
  const first = places.findIndex((place) => place.name === 'run' && added.includes(place));
  return first >= 0 && (verify !== undefined || places.slice(first).some((place) => !added.includes(place)));
}
