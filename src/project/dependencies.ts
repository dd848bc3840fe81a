import { join, posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Change } from '../core/harness.ts';
import { readText } from '../system/files/read.ts';
import { parseOrUndefined } from '../text/embedded-json.ts';
import { isMapping } from '../text/values.ts';

/** These files say which packages are installed, for code in their folder or below it. */
export const dependencyFile = new RegExp(
  `(?:^|/)(?:${[
    /[\w.-]+\.(?:lockb?|lockfile)|[\w.-]+[.-]lock\.(?:json|yaml|toml)|pylock[\w.-]*\.toml|npm-shrinkwrap\.json/,
    /package\.json|pnpm-workspace\.yaml|deno\.jsonc?|\.pnp\.[cm]?js|patches\/[^/]+\.patch/,
    /(?:requirements\/)?[\w.-]*(?:requirements|constraints)[\w.-]*\.(?:txt|in)|requirements\/[\w.-]+\.txt/,
    /pyproject\.toml|setup\.(?:py|cfg)|Pipfile|environment\.ya?ml|conda-lock\.yml/,
    /go\.(?:mod|sum|work|work\.sum)|Cargo\.toml|Gemfile|composer\.json|pom\.xml|build\.gradle(?:\.kts)?|Package\.resolved/,
  ]
    .map(({ source }) => source)
    .join('|')})$`,
);

/** The folder of installed dependencies that a path lies in. They count as such even where git does not ignore them. */
export const findInstalledFolder = (path: string): string | undefined =>
  /^(.*?\/)??(node_modules|\.?venv)(?=\/|$)/s.exec(path)?.[0];

const packageKeys = /dependencies$|^(overrides|resolutions|pnpm|workspaces|packageManager)$/i;

function pickPackages(text: string | undefined): unknown {
  const manifest = parseOrUndefined(text ?? '{}');
  return isMapping(manifest) ? Object.entries(manifest).filter(([key]) => packageKeys.test(key)) : text;
}

/** Lists the changed files that make what is installed here differ from what the base commit had. */
export async function findInstalledChanges(top: string, prefix: string, { changed, read }: Change): Promise<string[]> {
  const found: string[] = [];
  for (const file of changed) {
    const path = posix.join(prefix, file);
    // Most edits of a package.json are to its scripts or its version.
    const counts =
      posix.basename(path) === 'package.json'
        ? !isDeepStrictEqual(pickPackages(await read(file)), pickPackages(await readText(join(top, path))))
        : dependencyFile.test(path);
    if (counts) found.push(file);
  }
  return found;
}
