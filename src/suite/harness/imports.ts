import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isFile } from '../../system/files/read.ts';

const relativeImport = /\b(?:from|import|require)\s*\(?\s*['"](\.\.?\/[^'"\n]+)['"]/g;

/** The entries, and then what they import by a relative path, at any remove, as far as `follows` allows. */
export function followImports(root: string, entries: string[], follows: (file: string) => boolean): string[] {
  const files = new Set(entries);
  for (const file of files) {
    if (!/\.[cm]?[jt]sx?$/.test(file) || !isFile(join(root, file))) continue;
    for (const [, specifier = ''] of readFileSync(join(root, file), 'utf8').matchAll(relativeImport)) {
      const path = posix.join(posix.dirname(file), specifier);
      const spellings = [
        path,
        path.replace(/js$/, 'ts'),
        ...['.ts', '.js', '/index.ts', '/index.js'].map((end) => path + end),
      ];
      const found = spellings.find((spelling) => isFile(join(root, spelling)));
      if (found && follows(found)) files.add(found);
    }
  }
  return [...files];
}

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

/** The project's files that a coding CLI's harness pulls in by name, at any remove, and does not hold itself. */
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
