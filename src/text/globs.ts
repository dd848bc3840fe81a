import picomatch from 'picomatch';

/**
 * Tests paths against globs. Dot files match, and a folder stands for all that it contains. The last glob that
 * matches decides, so `!` takes back what came before it; a list that starts with `!` starts from everything.
 */
export function createGlobMatcher(globs: readonly string[]): (path: string) => boolean {
  const rules = globs.map((glob) => {
    const pattern = glob.replace(/^!?(\.?\/)*|\/+$/g, '').replace(/^\.?$/, '**');
    // `docs/*` means that folder's own files, so only a last part with no wildcard can name a folder.
    const patterns = /[*?][^/]*$/.test(pattern) ? [pattern] : [pattern, `${pattern}/**`];
    return { include: !glob.startsWith('!'), matches: picomatch(patterns, { dot: true }) };
  });
  const otherwise = rules[0]?.include === false;
  return (path) => rules.findLast(({ matches }) => matches(path))?.include ?? otherwise;
}
