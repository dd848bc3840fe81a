import { createGlobMatcher } from '../../text/globs.ts';

const isExclusion = (glob: string) => glob.startsWith('!');

/**
 * Makes sample paths that represent all that a glob matches. They have several depths, and names that no real file has.
 */
function makeSamplePaths(glob: string): string[] {
  const path = glob.replace(/^(\.?\/)+|\/+$/g, '').replace(/^\.?$/, '**');
  const mayBeFolder = !path.endsWith('*') && !/[^/]\.[^/]+$/.test(path);
  return (mayBeFolder ? [path, `${path}/**`] : [path]).flatMap((each) =>
    ['', '\u{1}/', '\u{1}/\u{2}/\u{3}/'].map((folders) =>
      each.replace(/\*\*$/, '**/*').replaceAll('**/', folders).replaceAll('*', '\u{4}'),
    ),
  );
}

/** Pairs each glob that adds files with the later `!` globs. A list that starts with `!` starts from `**`. */
function listInclusions(globs: string[]): { glob: string; except: string[] }[] {
  const all = isExclusion(globs[0] ?? '') ? ['**', ...globs] : globs;
  return all.flatMap((glob, at) => (isExclusion(glob) ? [] : { glob, except: all.slice(at).filter(isExclusion) }));
}

/**
 * `?`, `[a-z]` and `!(x)` can match a sample path and still leave out a real file, so they include only an equal glob.
 */
const includes = (wide: string, narrow: string): boolean =>
  wide === narrow || (!/[?[(]/.test(wide) && makeSamplePaths(narrow).every(createGlobMatcher([wide])));

/** Says whether `after` may leave out a file that `before` matched. In doubt, it says yes. */
export function narrows(before: string[], after: string[]): boolean {
  const later = listInclusions(after);
  return listInclusions(before).some(
    (was) => !later.some((now) => includes(now.glob, was.glob) && now.except.every((one) => was.except.includes(one))),
  );
}
