import picomatch from 'picomatch';

export const isAboveRoot = (path: string): boolean => path.startsWith('../');

/** Counts the `../` at the start of a path, and returns the rest. */
function splitAscent(path: string): [steps: number, rest: string] {
  const { length } = /^(?:\.\.\/)*/.exec(path)?.[0] ?? '';
  return [length / 3, path.slice(length)];
}

/** A glob that starts with `../` can lead back into the project, so it is tested against the path from where it starts. */
function createRule(glob: string, prefix: string): (path: string) => boolean {
  const [steps, rest] = splitAscent(`${glob.replace(/^!?(\.?\/)*/, '')}/`);
  const pattern = rest.replace(/\/+$/, '').replace(/^\.?$/, '**');
  // `docs/*` means that folder's own files, so only a last part with no wildcard can name a folder.
  const matches = picomatch(/[*?][^/]*$/.test(pattern) ? [pattern] : [pattern, `${pattern}/**`], { dot: true });
  if (steps === 0) return (path) => !isAboveRoot(path) && matches(path);
  const folders = prefix.split('/').slice(0, -1);
  return (path) => {
    const [pathSteps, name] = splitAscent(path);
    if (pathSteps > steps || (pathSteps < steps && steps > folders.length)) return false;
    return matches([...folders.slice(folders.length - steps, folders.length - pathSteps), name].join('/'));
  };
}

/**
 * Says whether the globs take a path in (true), leave it out with `!` (false), or do not mention it. Dot files match,
 * and a folder stands for all that it contains. The last glob that matches decides, and a list that starts with `!`
 * starts from the whole project. `prefix` is the path from the top of the repository to the project root.
 */
export function createGlobDecider(globs: readonly string[], prefix = ''): (path: string) => boolean | undefined {
  const rules = (globs[0]?.startsWith('!') ? ['**', ...globs] : globs).map((glob) => ({
    include: !glob.startsWith('!'),
    matches: createRule(glob, prefix),
  }));
  return (path) => rules.findLast(({ matches }) => matches(path))?.include;
}

export function createGlobMatcher(globs: readonly string[], prefix = ''): (path: string) => boolean {
  const decide = createGlobDecider(globs, prefix);
  return (path) => decide(path) === true;
}
