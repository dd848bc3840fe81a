import { guessAddedChecks } from '../baseline/upgrade.ts';
import type { BaselineCase } from '../core/baseline.ts';
import type { Case, Check } from '../core/case.ts';
import { listTurnChecks } from '../core/case.ts';
import { listChecks } from '../grading/checks/registry.ts';
import { listAllChecks } from '../grading/conversation.ts';
import { listCaseEdits } from './case-edits.ts';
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
 * Says whether a case differs from a baseline's line only by having more checks, where the earlier case is not at hand.
 * The proof is that taking some checks out gives the line's fingerprint.
 */
export function hasGainedChecks(
  testCase: Case,
  { fingerprint, checks = {} }: Pick<BaselineCase, 'fingerprint' | 'checks'>,
): boolean {
  const keys = Object.keys(checks);
  const places = listCheckLists(testCase).flatMap((checks, list) =>
    checks.flatMap((check, item) => listChecks(check).map(({ name }) => ({ list, item, name }))),
  );
  for (const added of keys.length > 0 ? findAdded(testCase, places, keys) : guessAddedChecks(places)) {
    const earlier = removeChecks(testCase, added);
    if (fingerprintCase(earlier, testCase.contents) !== fingerprint) continue;
    if (listCaseEdits(earlier, testCase).length === 0) return true;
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
