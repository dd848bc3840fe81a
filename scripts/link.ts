// esbuild can only split a bundle into many files with hashed names. So each chunk is built by itself, and this links them.

import { posix, relative, sep } from 'node:path';
import type { Metafile, Plugin } from 'esbuild';
import type { FindChunk } from './chunks.ts';

const quote = JSON.stringify;

/** A chunk exports a function for each module, so that a module runs only when something imports it. */
export const formatChunkEntry = (modules: string[]): string =>
  modules.map((module) => `exports[${quote(module)}] = () => require(${quote(`./${module}`)});`).join('\n');

/**
 * Replaces each module of another chunk with a call into that chunk. So the module exists once, and its classes are the
 * same for all who import it. The call is a `require`, because an `import` would move to the top of the file and run at
 * start-up. Leave out `ownChunk` when building an entry.
 */
export const linkChunks = ({ inputs }: Metafile, findChunk: FindChunk, ownChunk?: string): Plugin => ({
  name: 'link chunks',
  setup(build) {
    build.onLoad({ filter: /./, namespace: 'file' }, ({ path }) => {
      const module = relative('.', path).replaceAll(sep, '/');
      if ([undefined, ownChunk].includes(findChunk(module))) return undefined;
      // The stand-in keeps the module's own format, because the format decides what a default import gives.
      const link = quote(`link:${module}.cjs`);
      return inputs[module]?.format === 'esm'
        ? { contents: `export * from ${link}; export default require(${link}).default;` }
        : { contents: `module.exports = require(${link});` };
    });
    build.onResolve({ filter: /^link:/ }, ({ path }) => ({ path, namespace: 'link' }));
    build.onLoad({ filter: /./, namespace: 'link' }, ({ path }) => {
      const module = path.slice('link:'.length, -'.cjs'.length);
      const chunk = posix.relative(posix.dirname(ownChunk ?? ''), findChunk(module) ?? '');
      return { contents: `module.exports = require(${quote(`./${chunk}`)})[${quote(module)}]();` };
    });
    build.onResolve({ filter: /./, namespace: 'link' }, () => ({ external: true }));
  },
});
