import { matcher } from '../../text/globs.ts';
import { listed } from '../../text/wording.ts';
import type { Checker } from './check.ts';
import { countMiss } from './counts.ts';

export const diff: Checker<'diff'> = ({ touches = [], not_touches, only, added, removed }, { transcript }) => {
  const files = transcript.diff?.files ?? [];
  // A rename touches both names, or moving a test away would get past `not_touches`.
  const changes = files.flatMap(({ path, from, status }) =>
    (from ? [from, path] : [path]).map((touched) => ({ path: touched, status })),
  );
  const described = (some: typeof changes) => listed(some.map(({ path, status }) => `${path} (${status})`));
  const among = (globs: string[], inside: boolean) => {
    const matches = matcher(globs);
    return changes.filter(({ path }) => matches(path) === inside);
  };
  const lines = (side: 'added' | 'removed') => files.reduce((sum, file) => sum + file[side], 0);

  const untouched = touches.filter((glob) => among([glob], true).length === 0);
  const forbidden = [
    ...new Set([...(not_touches ? among(not_touches, true) : []), ...(only ? among(only, false) : [])]),
  ];
  const misses = [
    untouched.length > 0 && `no change to ${listed(untouched)} (changed: ${described(changes) || 'nothing'})`,
    forbidden.length > 0 && `the diff touches ${described(forbidden)}`,
    added !== undefined && countMiss(added, lines('added'), 'lines added'),
    removed !== undefined && countMiss(removed, lines('removed'), 'lines removed'),
  ];
  return misses.filter(Boolean).join('; ') || undefined;
};
