import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isFile } from '../../system/files/read.ts';

const reference = new RegExp(
  [
    /(?:^|\s)@([\w./-]*\w)/, // An import in CLAUDE.md
    /CLAUDE_PROJECT_DIR\}?\\?"?\/([\w./-]+)/, // A hook's script
    /\{file:([^}]+)\}/, // OpenCode's substitution
    /"([\w./-]+\.(?:md|txt|[cm]?[jt]s|py|sh))"/, // A path in JSON, such as an MCP server's
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

/** Lists the project's files that a coding CLI's harness names, at any depth, and does not contain. */
export function findReferencedFiles(root: string, harness: string[], project: string[]): string[] {
  const known = new Set(project);
  const reached = new Set(harness);
  for (const file of reached) {
    if (!/\.(md|jsonc?)$/.test(file) || !isFile(join(root, file))) continue;
    for (const [, ...names] of readFileSync(join(root, file), 'utf8').matchAll(reference)) {
      const name = names.find(Boolean) ?? '';
      const found = [posix.join(posix.dirname(file), name), posix.normalize(name)].find((path) => known.has(path));
      if (found) reached.add(found);
    }
  }
  return [...reached].slice(harness.length);
}
