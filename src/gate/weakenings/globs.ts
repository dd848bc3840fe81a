import { matcher } from '../globs.ts';

/** Paths that stand for all that a glob matches: none, one and several folders deep, with unlikely names. */
const specimens = (glob: string): string[] =>
  ['', '\u{1}a/', '\u{1}a/\u{1}b/\u{1}c/'].map((folders) =>
    glob.replace(/\*\*$/, '**/*').replaceAll('**/', folders).replaceAll('*', '\u{1}any\u{1}'),
  );

/** Whether `after` may miss a file that `before` matched. In doubt, it says yes. */
export function narrows(before: string[], after: string[]): boolean {
  const isExclusion = (glob: string) => glob.startsWith('!');
  if (after.some((glob) => isExclusion(glob) && !before.includes(glob))) return true;
  const matches = matcher(after);
  return before.some((glob) => !isExclusion(glob) && !after.includes(glob) && !specimens(glob).every(matches));
}
