import Type from 'typebox';
import { closed, texts } from '../../documents/schema/builders.ts';
import { createGlobMatcher } from '../../text/globs.ts';
import { showList, showValue } from '../../text/wording.ts';
import { checksNothing, defineCheck, isEmptyValue } from './check.ts';
import { compareCount, countSchema, validateCount } from './counts.ts';

export const diffCheck = defineCheck({
  schema: closed(
    {
      touches: texts('Each of these globs matches a changed path.'),
      not_touches: texts('No changed path matches these globs.'),
      only: texts('Every changed path matches one of these globs.'),
      added: Type.Optional(countSchema('The number of added lines, or `min` and `max`.')),
      removed: Type.Optional(countSchema('The number of removed lines, or `min` and `max`.')),
    },
    "The agent's changes to the workspace meet these conditions.",
  ),
  reads: 'diff',
  validate: (wanted) => [
    // An empty `only` means that nothing may change.
    ...Object.entries(wanted).flatMap(([name, value]) =>
      name !== 'only' && isEmptyValue(value) ? checksNothing(name, value) : [],
    ),
    ...(wanted.not_touches ?? [])
      .filter((glob) => /\\[\w*]|^\.\.\//.test(glob))
      .map((glob) => ({
        message: `the glob ${showValue(glob)} matches no path of the workspace`,
        fix: 'start at the workspace, and write / between folders',
      })),
    ...validateCount('added', wanted.added),
    ...validateCount('removed', wanted.removed),
  ],
  run({ touches = [], not_touches, only, added, removed }, { transcript }) {
    const files = transcript.diff?.files ?? [];
    // A rename touches both names, or moving a test away would get past `not_touches`.
    const changes = files.flatMap(({ path, from, status }) =>
      (from ? [from, path] : [path]).map((touched) => ({ path: touched, status })),
    );
    const describe = (some: typeof changes) => showList(some.map(({ path, status }) => `${path} (${status})`));
    const among = (globs: string[], inside: boolean) => {
      const matches = createGlobMatcher(globs);
      return changes.filter(({ path }) => matches(path) === inside);
    };
    const lines = (side: 'added' | 'removed') => files.reduce((sum, file) => sum + file[side], 0);

    const untouched = touches.filter((glob) => among([glob], true).length === 0);
    const forbidden = [
      ...new Set([...(not_touches ? among(not_touches, true) : []), ...(only ? among(only, false) : [])]),
    ];
    const failures = [
      untouched.length > 0 && `no change to ${showList(untouched)} (changed: ${describe(changes) || 'nothing'})`,
      forbidden.length > 0 && `the diff touches ${describe(forbidden)}`,
      added !== undefined && compareCount(added, lines('added'), 'lines added'),
      removed !== undefined && compareCount(removed, lines('removed'), 'lines removed'),
    ];
    return failures.filter(Boolean).join('; ') || undefined;
  },
});
