import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isFile } from '../../system/files/read.ts';

/** GitHub looks for the file in this order. It reads only the first, so a new file could hide the one in use. */
const places = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'] as const;

const heading = '# passbar: a pull request can edit its own gate, so these need an owner.';

/**
 * The lines to add to the repository's CODEOWNERS, or none if it has them. With no owner they are comments,
 * since a pattern with no owner takes the ownership of those files away.
 */
export function planCodeowners(repository: string, suiteFolder: string, owner: string | undefined) {
  const file = places.find((place) => isFile(join(repository, place))) ?? places[0];
  const before = isFile(join(repository, file)) ? readFileSync(join(repository, file), 'utf8') : '';
  const suite = posix.join('/', suiteFolder, '/').replace(/[ #]/g, '\\$&');
  const lines = ['/.github/workflows/', `/${file}`, `${suite}passbar.yaml`, `${suite}baseline.json`]
    .filter((path) => !before.split('\n').some((line) => line.replace(owner ? '' : /^# /, '').startsWith(`${path} `)))
    .map((path) => (owner ? `${path} ${owner}` : `# ${path} @your-org/your-team`));
  if (lines.length === 0) return { file, addition: '' };
  const gap = before === '' ? '' : before.endsWith('\n') ? '\n' : '\n\n';
  const addition = `${gap}${[heading, ...lines].join('\n')}\n`;
  return { file, addition: before.includes('\r\n') ? addition.replaceAll('\n', '\r\n') : addition };
}
