import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { repoRoot } from '../support/machine.ts';

/** Biome's rule skips imports of types and `import()`, so these are read here too. */
const listImports = (file: string, source: string) =>
  [...source.matchAll(/\b(?:from|import)\s*\(?\s*'(\.[^']+)'/g)].map(([, path = '']) =>
    posix.join(posix.dirname(file), path),
  );

function findCircles(sources: Map<string, string>): string[] {
  const circles: string[] = [];
  const visited = new Set<string>();
  function visit(file: string, trail: string[]) {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(' → '));
    if (visited.has(file)) return;
    visited.add(file);
    for (const next of listImports(file, sources.get(file) ?? '')) visit(next, [...trail, file]);
  }
  for (const file of sources.keys()) visit(file, []);
  return circles;
}

test('no source files import each other in a circle', () => {
  const files = globSync('src/**/*.ts', { cwd: repoRoot });
  expect(files).toContain('src/index.ts');
  expect(findCircles(new Map(files.map((file) => [file, readFileSync(join(repoRoot, file), 'utf8')])))).toEqual([]);
});

test('a circle is found through types, re-exports and import()', () => {
  const sources = new Map([
    ['a.ts', "import type {\n  B,\n} from './inner/b.ts';"],
    ['inner/b.ts', "export { c } from '../c.ts';"],
    ['c.ts', "export const c = () => import('./a.ts');"],
    ['d.ts', "import { c } from './c.ts';"],
  ]);
  expect(findCircles(sources)).toEqual(['a.ts → inner/b.ts → c.ts → a.ts']);
});
