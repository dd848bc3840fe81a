import { type BuildOptions, build } from 'esbuild';
import { assignChunks, type FindChunk, findVendorChunk, listChunkExports } from './chunks.ts';
import { formatChunkEntry, linkChunks } from './link.ts';

export const mainEntries = { action: 'src/action/main.ts', cli: 'src/cli/main.ts', index: 'src/index.ts' };

/** The programs that passbar starts as child processes. */
const childEntries = { host: 'src/system/host/main.ts', reaper: 'src/system/reaper/main.ts' };

const forNode = {
  bundle: true,
  // This keeps the paths, and so the output, the same where node_modules is a link.
  preserveSymlinks: true,
  platform: 'node',
  target: 'node20',
  // yaml's ES module build loads and parses faster than its CommonJS one.
  alias: { yaml: './node_modules/yaml/browser/index.js' },
  legalComments: 'none',
} satisfies BuildOptions;

/**
 * Compiles these entries, and the files that the code expects beside itself: its chunks, its child programs, and the
 * page's script and style. Returns the source files of the programs.
 */
export async function compile(
  outdir: string,
  entries: Record<string, string> = {},
  external: string[] = [],
): Promise<string[]> {
  const programs = { ...forNode, external, outdir, format: 'esm' } as const;
  // This first build only finds out which module imports which.
  const all = { ...entries, ...childEntries };
  const { metafile } = await build({ ...programs, entryPoints: all, splitting: true, write: false, metafile: true });
  const findChunk = assignChunks(metafile);

  const buildEntries = (entryPoints: Record<string, string>, find: FindChunk) =>
    build({
      ...programs,
      entryPoints,
      minify: true,
      plugins: [linkChunks(metafile, find)],
      banner: {
        js: "import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);",
      },
    });

  const buildChunk = ([chunk, modules]: [string, string[]]) =>
    build({
      ...forNode,
      stdin: { contents: formatChunkEntry(modules), resolveDir: '.' },
      outfile: `${outdir}/${chunk}`,
      format: 'cjs',
      minify: true,
      plugins: [linkChunks(metafile, findChunk, chunk)],
      // Code that was written as ES modules expects strict mode and `import.meta.url`.
      banner: { js: "'use strict';const __moduleUrl=require('node:url').pathToFileURL(__filename).href;" },
      define: { 'import.meta.url': '__moduleUrl' },
    });

  await Promise.all([
    buildEntries(entries, findChunk),
    // A child program needs little of our code, and starts faster with a copy of its own.
    buildEntries(childEntries, findVendorChunk),
    ...[...listChunkExports(metafile, findChunk)].map(buildChunk),
    build({
      entryPoints: ['src/report/page/page.ts', 'src/report/page/page.css'],
      outdir,
      bundle: true,
      minify: true,
      target: 'es2023',
    }),
  ]);

  return Object.keys(metafile.inputs);
}
