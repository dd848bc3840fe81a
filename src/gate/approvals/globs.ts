import { createGlobMatcher } from '../../text/globs.ts';

const isExclusion = (glob: string) => glob.startsWith('!');

/** Paths that stand for all that a glob matches: none, one and several folders deep, with names that nobody types. */
function specimens(glob: string): string[] {
  const path = glob.replace(/^(\.?\/)+|\/+$/g, '').replace(/^\.?$/, '**');
  const mayBeFolder = !path.endsWith('*') && !/[^/]\.[^/]+$/.test(path);
  return (mayBeFolder ? [path, `${path}/**`] : [path]).flatMap((each) =>
    ['', '\u{1}/', '\u{1}/\u{2}/\u{3}/'].map((folders) =>
      each.replace(/\*\*$/, '**/*').replaceAll('**/', folders).replaceAll('*', '\u{4}'),
    ),
  );
}

/** Each glob that adds files, with the later ones that take some back. A list that starts with `!` starts from `**`. */
function inclusions(globs: string[]): { glob: string; except: string[] }[] {
  const all = isExclusion(globs[0] ?? '') ? ['**', ...globs] : globs;
  return all.flatMap((glob, at) => (isExclusion(glob) ? [] : { glob, except: all.slice(at).filter(isExclusion) }));
}

/** `?`, `[a-z]` and `!(x)` can match a specimen and still leave a real file out, so they vouch only for themselves. */
const includes = (wide: string, narrow: string): boolean =>
  wide === narrow || (!/[?[(]/.test(wide) && specimens(narrow).every(createGlobMatcher([wide])));

/** Whether `after` may miss a file that `before` matched. In doubt, it says yes. */
export function narrows(before: string[], after: string[]): boolean {
  const later = inclusions(after);
  return inclusions(before).some(
    (was) => !later.some((now) => includes(now.glob, was.glob) && now.except.every((one) => was.except.includes(one))),
  );
}
