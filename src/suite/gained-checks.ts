import { isDeepStrictEqual } from 'node:util';
import type { Case, Check } from '../core/case.ts';
import { listTurnChecks } from '../core/case.ts';
import { listChecks } from '../grading/checks/registry.ts';
import { fingerprintCase } from './fingerprints.ts';

/** This is one check of a case: a key of one item in one of its lists of checks. */
interface Place {
  list: number;
  item: number;
  name: string;
}

/** A case has a list of checks for each turn, and then its own. */
const listCheckLists = (testCase: Case): Check[][] => [...listTurnChecks(testCase), testCase.checks];

/** At most this many sets of checks are tried. That covers every set for a case with up to 12 checks. */
const mostGuesses = 4200;

/** Returns `hasOnlyGainedChecks` by case id. It keeps its answers, because guessing can take many hashes. */
export function createGainedChecksTest(cases: Case[], earlier: Case[] = []) {
  const [now, before] = [cases, earlier].map((list) => new Map(list.map((testCase) => [testCase.id, testCase])));
  const answers = new Map<string, boolean>();
  return (id: string, fingerprint: string): boolean => {
    const testCase = now?.get(id);
    if (!testCase || testCase.fingerprint === fingerprint) return false;
    const key = `${fingerprint} ${id}`;
    const answer = answers.get(key) ?? hasOnlyGainedChecks(testCase, fingerprint, before?.get(id));
    answers.set(key, answer);
    return answer;
  };
}

/**
 * Says whether the case differs from the one with this fingerprint only by having more checks. The proof is that taking
 * some checks out gives the fingerprint. If the earlier case is known, it shows which ones. Otherwise they are guessed.
 */
function hasOnlyGainedChecks(testCase: Case, fingerprint: string, earlier?: Case): boolean {
  const places = listCheckLists(testCase).flatMap((checks, list) =>
    checks.flatMap((check, item) => listChecks(check).map(({ name }) => ({ list, item, name }))),
  );
  const candidates = earlier?.fingerprint === fingerprint ? [findAdded(places, testCase, earlier)] : guessAdded(places);
  let guesses = 0;
  for (const added of candidates) {
    if (guesses++ === mostGuesses) break;
    if (fingerprintCase(removeChecks(testCase, added), testCase.contents) !== fingerprint) continue;
    if (!mayHelpOthers(testCase, places, added)) return true;
  }
  return false;
}

function findAdded(places: Place[], now: Case, earlier: Case): Place[] {
  const kept = listCheckLists(now).map((checks, list) => {
    const before = [...(listCheckLists(earlier)[list] ?? [])];
    return checks.map((check) => (isDeepStrictEqual({ ...check, ...before[0] }, check) ? before.shift() : undefined));
  });
  return places.filter(({ list, item, name }) => kept[list]?.[item]?.[name] === undefined);
}

/** People usually add checks next to each other, so those sets come first. */
function* guessAdded(places: Place[]): Generator<Place[]> {
  for (let end = places.length; end > 0; end--) {
    for (let start = end - 1; start >= 0; start--) yield places.slice(start, end);
  }
  for (let size = 2; size < places.length; size++) yield* listSubsets(places, size);
}

function* listSubsets<T>(items: T[], size: number): Generator<T[]> {
  if (size === 0) yield [];
  for (const [index, item] of items.entries()) {
    if (size === 0 || items.length - index < size) return;
    for (const rest of listSubsets(items.slice(index + 1), size - 1)) yield [item, ...rest];
  }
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
