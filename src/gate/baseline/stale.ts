import { isDeepStrictEqual } from 'node:util';
import { type Baseline, type BaselineCase, indexCases } from '../../core/baseline.ts';
import { alignDefaults, type Policy } from '../../core/policy.ts';
import { type Reason, reasonWithFix } from '../../core/reason.ts';

/** This is what a baseline stores about a case, apart from its counts. */
export type CaseFacts = Omit<BaselineCase, 'passes' | 'runs' | 'errors'>;

/** This describes a suite as its files are now. */
export interface SuiteFacts {
  policy: Policy;
  cases: ReadonlyMap<string, CaseFacts>;
  /** These are the opaque names, not the ids. */
  holdouts: string[];
}

interface Difference {
  subject: string;
  description: string;
  /** A new case is the only difference that cannot be a weakening. */
  isNewCase?: boolean;
}

function describeCaseChange(recorded: BaselineCase | undefined, now: CaseFacts): string | undefined {
  if (!recorded) return 'is new';
  if (recorded.fingerprint !== now.fingerprint) return 'was edited';
  if (recorded.category !== now.category) return 'moved to another category';
  const selection = ({ smoke, covers }: CaseFacts) => [smoke ?? false, covers ?? []];
  return isDeepStrictEqual(selection(recorded), selection(now)) ? undefined : 'changed its `smoke` or `covers`';
}

function* findDifferences(baseline: Baseline, now: SuiteFacts): Generator<Difference> {
  const recorded = indexCases(baseline);
  for (const [id, facts] of now.cases) {
    const change = describeCaseChange(recorded.get(id), facts);
    if (change) yield { subject: id, description: `case ${id} ${change}`, isNewCase: !recorded.has(id) };
  }
  for (const id of recorded.keys()) {
    if (!now.cases.has(id)) yield { subject: id, description: `case ${id} was removed` };
  }
  // JSON drops the keys whose value is undefined, as it did when the baseline was written.
  const [stored, current] = JSON.parse(JSON.stringify([alignDefaults(baseline.policy, now.policy), now.policy]));
  for (const key of Object.keys(now.policy)) {
    if (!isDeepStrictEqual(stored[key], current[key])) {
      yield { subject: key, description: `\`${key}\` changed in the config` };
    }
  }
  const gone = Object.keys(baseline.holdouts).filter((name) => !now.holdouts.includes(name)).length;
  if (gone > 0) {
    yield {
      subject: 'hold-outs',
      description: `${gone} of its hold-outs ${gone > 1 ? 'were' : 'was'} removed or edited`,
    };
  }
}

/** Lists where a baseline no longer describes the suite. A new hold-out does not count, as few people can run it. */
export function staleness(baseline: Baseline, now: SuiteFacts, command: string): Reason[] {
  const differences = [...findDifferences(baseline, now)];
  // The command refuses a weakening that has no note.
  const onlyAdded = differences.every(({ isNewCase }) => isNewCase);
  const fix = `Run \`${command}${onlyAdded ? '' : ' --note "why"'}\` and commit the result.`;
  return differences.map(({ subject, description }) =>
    reasonWithFix('stale_baseline', subject, `The baseline is out of date: ${description}.`, fix),
  );
}
