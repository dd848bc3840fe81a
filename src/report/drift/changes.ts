import type { Night, NightSetup } from '../../core/history.ts';
import { simulatedUserName } from '../../core/suite.ts';

/** Finds the last nightly run before a time that raised no alert. */
export const findLastGoodNight = (nights: Night[], before: string): Night | undefined =>
  nights.findLast(({ status, at }) => status === 'quiet' && at < before);

type Versions = Record<string, string | string[]>;

/** A model or CLI that answered in only one of the two runs is not known to have changed. */
function differences(before: Versions, now: Versions, what: (name: string) => string): string[] {
  const earlier = new Map(Object.entries(before));
  const listed = (versions: string | string[]) => [versions].flat().join(' and ');
  return Object.entries(now).flatMap(([name, versions]) => {
    const [was, is] = [listed(earlier.get(name) ?? versions), listed(versions)];
    return was === is ? [] : [`${what(name)} changed from ${was} to ${is}.`];
  });
}

/** Describes how two setups differ. `commits` are the commits that changed the harness, if git knows them. */
export function describeSetupChanges(before: NightSetup, now: NightSetup, commits: string[]): string[] {
  const differs = (key: 'harness' | 'judge' | 'user') => before[key] && now[key] && before[key] !== now[key];
  const outside = [
    ...differences(
      before.models,
      now.models,
      (who) => `The model that answers for ${who === 'judge' || who === simulatedUserName ? `the ${who}` : who}`,
    ),
    ...differences(before.cli_versions, now.cli_versions, (who) => `The CLI version of ${who}`),
  ];
  const moved = before.commit && now.commit && before.commit !== now.commit;
  const range = moved ? ` between ${before.commit?.slice(0, 7)} and ${now.commit?.slice(0, 7)}` : '';
  const harness =
    commits.length > 0 ? commits.map((commit) => `Harness commit ${commit}`) : [`The harness changed${range}.`];
  // Digests that were made by different rules can differ for the same files.
  const isUnknown = differs('harness') && before.harness_rules !== now.harness_rules && commits.length === 0;
  const inside = [
    ...(differs('judge') ? ["The judge's definition changed."] : []),
    ...(differs('user') ? ["The simulated user's definition changed."] : []),
    ...differences(before.rubric_versions, now.rubric_versions, (file) => `The version of ${file}`),
    ...(differs('harness') && !isUnknown ? harness : []),
  ];
  if (inside.length > 0 || !before.harness || !now.harness || (isUnknown && moved)) return [...outside, ...inside];
  return [...outside, moved ? `No harness file changed${range}.` : 'Nothing in this repository changed.'];
}

/** Says how the setup of the nightly run at `since` differed from that of the last run that was measured before it. */
export function describeChangesAt(nights: Night[], since: string): string[] {
  const before = nights.findLast(({ at, status }) => at < since && status !== 'not_measured');
  const first = nights.find(({ at }) => at === since);
  return before && first ? describeSetupChanges(before, first, []) : [];
}
