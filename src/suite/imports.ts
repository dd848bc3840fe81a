import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isFile } from './files.ts';

const relativeImport = /\b(?:from|import|require)\s*\(?\s*['"](\.\.?\/[^'"\n]+)['"]/g;

/** The entries, and then what they import by a relative path, at any remove, as far as `follows` allows. */
export function withImports(root: string, entries: string[], follows: (file: string) => boolean): string[] {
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
