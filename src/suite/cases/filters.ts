import type { Case } from '../../core/case.ts';
import { type Problem, UsageError } from '../../core/errors.ts';
import type { Filters } from '../../core/report.ts';
import { findNearest } from '../../text/names.ts';

const valuesOf = {
  case: ({ id, sharedId }: Case) => [sharedId ?? id, id],
  category: ({ category }: Case) => [category],
  tag: ({ tags }: Case) => tags,
  agent: ({ agent }: Case) => [agent],
};

const listFilters = Object.keys(valuesOf) as (keyof typeof valuesOf)[];

export const hasFilters = (filters: Filters = {}): boolean =>
  Boolean(filters.smoke) || listFilters.some((name) => filters[name]?.length);

/** A value that matches no case is an error even beside one that does, since it is nearly always a typing mistake. */
export function filterCases(cases: Case[], filters: Filters = {}): Case[] {
  const problems: Problem[] = [];
  let kept = filters.smoke ? cases.filter(({ smoke }) => smoke) : cases;
  for (const name of listFilters) {
    const wanted = new Set([filters[name] ?? []].flat());
    if (wanted.size === 0) continue;
    const known = new Set(cases.flatMap(valuesOf[name]));
    for (const value of [...wanted].filter((one) => !known.has(one))) {
      const guess = findNearest(value, [...known]);
      const fix = guess
        ? `Did you mean \`${guess}\`?`
        : `Use one of: ${[...known].slice(0, 20).join(', ') || 'none is set'}.`;
      problems.push({ message: `--${name} ${value} matches no case.`, fix });
    }
    kept = kept.filter((testCase) => valuesOf[name](testCase).some((value) => wanted.has(value)));
  }
  if (problems.length > 0) throw new UsageError(problems);
  if (kept.length === 0) throw new UsageError({ message: 'No case matches every filter.', fix: 'Drop a filter.' });
  return kept;
}
