import { build } from 'esbuild';

export const mainEntries = { action: 'src/action/main.ts', cli: 'src/cli/main.ts', index: 'src/index.ts' };

/** The programs that passbar starts as child processes. */
const childEntries = { host: 'src/system/host/main.ts', reaper: 'src/system/reaper/main.ts' };

/**
 * Compiles these entries, and the files that the code expects beside itself: its child programs, and the page's script
 * and style. Returns the source files of the programs.
 */
export async function compile(outdir: string, entries: Record<string, string> = {}): Promise<string[]> {
  const { metafile } = await build({
    entryPoints: { ...entries, ...childEntries },
    outdir,
    // Chunks sit beside the entries, so that `new URL('./host.js', import.meta.url)` holds in any of them.
    chunkNames: 'chunk-[hash]',
    bundle: true,
    splitting: true,
    minify: true,
    preserveSymlinks: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    banner: {
      js: "import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);",
    },
    // yaml's ES module build loads and parses faster than its CommonJS one.
    alias: { yaml: './node_modules/yaml/browser/index.js' },
    legalComments: 'none',
    metafile: true,
  });

  await build({
    entryPoints: ['src/report/page/page.ts', 'src/report/page/page.css'],
    outdir,
    bundle: true,
    minify: true,
    target: 'es2023',
  });

  return Object.keys(metafile.inputs);
}
