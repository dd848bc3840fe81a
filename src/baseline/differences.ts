import { isDeepStrictEqual } from 'node:util';
import type { Baseline, BaselineCase } from '../core/baseline.ts';
import { indexCases } from '../core/baseline.ts';
import type { Policy } from '../core/policy.ts';
import type { Reason } from '../core/reason.ts';
import { reasonWithFix } from '../core/reason.ts';
import type { Price } from '../core/transcript.ts';
import { findChangedSettings } from './policy.ts';

/** This is what a baseline stores about a case, apart from its counts. */
export type CaseFacts = Omit<BaselineCase, 'passes' | 'runs' | 'errors' | 'checks' | 'used' | 'spend' | 'slot'>;

/** This identifies a case as it was. A baseline's line also says which checks it had. */
export type EarlierCase = Pick<BaselineCase, 'fingerprint' | 'checks'>;

/** This describes a suite as its files are now. */
export interface SuiteFacts {
  policy: Policy;
  prices?: Record<string, Price>;
  /** Each agent's globs, with the default that it really gets. The policy has only its type's. */
  harnesses?: Record<string, string[]>;
  cases: ReadonlyMap<string, CaseFacts>;
  /** These are the opaque names, not the ids. */
  holdouts: string[];
  /** These are the digests of the files that decide a grade and are in no fingerprint, by path. */
  graderImports: ReadonlyMap<string, string>;
  /** Says whether a case is the earlier one, apart from checks that were added. */
  hasGainedChecks(id: string, was: EarlierCase): boolean;
}

export const isEdited = (id: string, was: EarlierCase, now: EarlierCase, suite: SuiteFacts): boolean =>
  was.fingerprint !== now.fingerprint && !suite.hasGainedChecks(id, was);

const mostListed = 5;

/** This is one way in which a baseline does not describe the suite. */
export interface Difference {
  subject: string;
  description: string;
  /** A new case, or one that only gained checks, is `unrecorded`. That alone does not make the baseline stale. */
  kind: 'unrecorded' | 'case' | 'setting';
  /** These are the values in the baseline and in the suite's files. */
  values: [recorded: unknown, now: unknown];
}

function describeCaseChange(recorded: BaselineCase, now: CaseFacts, gainedChecks: boolean): string | undefined {
  if (recorded.fingerprint !== now.fingerprint && !gainedChecks) return 'was edited';
  if (recorded.category !== now.category) return 'moved to another category';
  const selection = ({ smoke, covers }: CaseFacts) => [smoke ?? false, covers ?? []];
  return isDeepStrictEqual(selection(recorded), selection(now)) ? undefined : 'changed its `smoke` or `covers`';
}

function* findCaseDifferences(baseline: Baseline, now: SuiteFacts): Generator<Difference> {
  const recorded = indexCases(baseline);
  for (const id of new Set([...now.cases.keys(), ...recorded.keys()])) {
    const [line, facts] = [recorded.get(id), now.cases.get(id)];
    const gained = line !== undefined && now.hasGainedChecks(id, line);
    const change = facts ? line && describeCaseChange(line, facts, gained) : 'was removed';
    if (line && !change && !gained) continue;
    const description = `case ${id} ${change ?? (gained ? 'gained checks' : 'is new')}`;
    yield { subject: id, description, kind: change ? 'case' : 'unrecorded', values: [line, facts] };
  }
}

function* findSettingDifferences(baseline: Baseline, now: SuiteFacts): Generator<Difference> {
  for (const [key, ...values] of findChangedSettings(baseline.policy, now.policy)) {
    yield { subject: key, description: `\`${key}\` changed in the config`, kind: 'setting', values };
  }
  const gone = Object.keys(baseline.holdouts).filter((name) => !now.holdouts.includes(name));
  if (gone.length > 0) {
    const description = `${gone.length} of its hold-outs ${gone.length > 1 ? 'were' : 'was'} removed or edited`;
    yield { subject: 'hold-outs', description, kind: 'setting', values: [gone, undefined] };
  }
}

/** Lists where a baseline no longer describes the suite. A new hold-out does not count, as few people can run it. */
export const findDifferences = (baseline: Baseline | undefined, now: SuiteFacts): Difference[] =>
  baseline ? [...findCaseDifferences(baseline, now), ...findSettingDifferences(baseline, now)] : [];

/** Lists the head's differences that the base had too, with the same values. Adding checks does not change them. */
export function findInherited(atHead: Difference[], atBase: Difference[], now: SuiteFacts): Difference[] {
  const topic = ({ kind, subject }: Difference) => `${kind} ${subject}`;
  const earlier = new Map(atBase.map((difference) => [topic(difference), difference.values]));
  return atHead.filter((difference) => {
    const { kind, subject, values } = difference;
    const before = earlier.get(topic(difference));
    const was = kind === 'case' ? (before?.[1] as CaseFacts | undefined) : undefined;
    if (!was || !now.hasGainedChecks(subject, was)) return isDeepStrictEqual(before, values);
    return isDeepStrictEqual(before, [values[0], { ...now.cases.get(subject), fingerprint: was.fingerprint }]);
  });
}

export const isUnrecorded = ({ kind }: Difference): boolean => kind === 'unrecorded';

/** Gives one reason for each difference that makes the baseline stale. `command` records the baseline. */
export function describeStaleness(differences: Difference[], command: string): Reason[] {
  const fix = `Run \`${command} --note "why"\` and commit the result.`;
  return differences
    .filter((difference) => !isUnrecorded(difference))
    .map(({ subject, description }) =>
      reasonWithFix('stale_baseline', subject, `The baseline is out of date: ${description}.`, fix),
    );
}

/** Gives one warning for all of the differences, or none if there are none. */
export function summarizeDifferences(
  code: 'stale_base' | 'unrecorded_cases',
  differences: Difference[],
  command: string,
): Reason[] {
  if (differences.length === 0) return [];
  const listed = differences.slice(0, mostListed).map(({ description }) => description);
  const rest = differences.length > mostListed ? `, and ${differences.length - mostListed} more` : '';
  const opening =
    code === 'stale_base'
      ? "The base commit's baseline was already out of date, so this change is not blocked for it"
      : 'The baseline has not recorded every case as it now is';
  const fix = `Run \`${command}${differences.every(isUnrecorded) ? '' : ' --note "why"'}\` to record that.`;
  return [{ code, subject: 'baseline', message: `${opening}: ${listed.join(', ')}${rest}. ${fix}` }];
}
