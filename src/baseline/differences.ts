import { isDeepStrictEqual } from 'node:util';
import type { Baseline, BaselineCase } from '../core/baseline.ts';
import { indexCases } from '../core/baseline.ts';
import type { Policy } from '../core/policy.ts';
import type { Price } from '../core/transcript.ts';
import { findChangedSettings } from './policy.ts';

/** This is what a baseline stores about a case, apart from its counts. */
export type CaseFacts = Pick<BaselineCase, 'category' | 'fingerprint' | 'smoke' | 'covers' | 'quarantine'>;

/** This describes a suite as its files are. */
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
  /** What the fingerprints of the judge and the simulated user cover: their keys, and their files' digests by path. */
  graders?: Partial<Record<'judge' | 'user', { keys: object; files: Record<string, string> }>>;
}

export const pickFacts = ({ category, fingerprint, smoke, covers, quarantine }: CaseFacts): CaseFacts => ({
  category,
  fingerprint,
  ...(smoke && { smoke }),
  ...(covers?.length && { covers }),
  ...(quarantine && { quarantine }),
});

/** Describes the suite on which a baseline was recorded. */
export const getRecordedFacts = ({ policy, cases, holdouts }: Baseline): SuiteFacts => ({
  policy,
  cases: new Map(Object.entries(cases).map(([id, line]) => [id, pickFacts(line)])),
  holdouts: Object.keys(holdouts),
  graderImports: new Map(),
});

/** Lists in words where a baseline does not describe the suite. A new hold-out is left out, as few people can run it. */
export function listDifferences(baseline: Baseline, now: SuiteFacts): string[] {
  const recorded = indexCases(baseline);
  const ofCases = [...new Set([...now.cases.keys(), ...recorded.keys()])].flatMap((id) => {
    const [line, facts] = [recorded.get(id), now.cases.get(id)];
    if (!line || !facts) return `case ${id} ${line ? 'is gone' : 'is new'}`;
    return isDeepStrictEqual(pickFacts(line), facts) ? [] : `case ${id} changed`;
  });
  return [
    ...ofCases,
    ...findChangedSettings(baseline.policy, now.policy).map(([key]) => `\`${key}\` changed`),
    ...(Object.keys(baseline.holdouts).every((name) => now.holdouts.includes(name)) ? [] : ['a hold-out is gone']),
  ];
}
