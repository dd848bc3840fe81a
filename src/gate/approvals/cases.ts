import {
  type Baseline,
  type BaselineCase,
  type BaselineCounts,
  casesOf,
  fraction,
  type Weakening,
} from '../../core/baseline.ts';
import { barOf } from '../../core/policy.ts';
import { isPassing } from '../../core/tally.ts';
import { narrows } from './globs.ts';
import { weakening } from './policy.ts';

export function* lowerCounts(subject: string, was: BaselineCounts, now: BaselineCounts): Generator<Weakening> {
  if (now.passes * was.runs < was.passes * now.runs)
    yield weakening('lower_rate', subject, fraction(was), fraction(now));
  if (now.runs < was.runs) yield weakening('fewer_attempts', subject, fraction(was), fraction(now));
}

function* changedCase(id: string, was: BaselineCase, now: BaselineCase, smokeOnly: boolean): Generator<Weakening> {
  if (now.category !== was.category) yield weakening('case_moved', id, was.category, now.category);
  if (now.covers && (!was.covers || narrows(was.covers, now.covers))) {
    yield weakening('narrower_selection', `${id}.covers`, was.covers, now.covers);
  }
  if (smokeOnly && was.smoke && !now.smoke) yield weakening('narrower_selection', `${id}.smoke`, true, false);
  if (now.fingerprint !== was.fingerprint) yield weakening('case_edited', id, was.fingerprint, now.fingerprint);
}

export function* caseWeakenings(before: Baseline, after: Baseline): Generator<Weakening> {
  const [earlier, later] = [casesOf(before), casesOf(after)];
  for (const [id, was] of earlier) {
    const now = later.get(id);
    if (!now) {
      yield weakening('case_removed', id, fraction(was), undefined);
      continue;
    }
    yield* changedCase(id, was, now, after.policy.pr === 'smoke');
    if (before.scripted !== after.scripted) continue;
    yield* lowerCounts(id, was, now);
    if (now.errors * was.runs > was.errors * now.runs) yield weakening('more_errors', id, was.errors, now.errors);
  }
  for (const [id, now] of later) {
    if (!earlier.has(id) && !isPassing(now)) yield weakening('new_case_fails', id, undefined, fraction(now));
  }
}

/** A recorded miss in a 100% category. Approving it is what lets the case miss in a check. */
export function* waivers(before: Baseline | undefined, after: Baseline): Generator<Weakening> {
  const earlier = casesOf(before);
  for (const [id, now] of casesOf(after)) {
    if (now.passes === now.runs || barOf(after.policy.bars, now.category) !== 1) continue;
    const was = earlier.get(id);
    const same = was && fraction(was) === fraction(now) && was.fingerprint === now.fingerprint;
    if (!same) yield weakening('waiver', id, was && fraction(was), fraction(now));
  }
}
