import { rmSync } from 'node:fs';
import { build } from 'esbuild';
import { publishedSchemas } from '../src/suite/published-schemas.ts';
import { writeWhole } from '../src/system/files/write.ts';
import { writeDeclarations } from './declarations.ts';
import { licensesOf } from './licenses.ts';

rmSync('dist', { recursive: true, force: true });

const { metafile } = await build({
  entryPoints: {
    action: 'src/action/main.ts',
    cli: 'src/cli/main.ts',
    index: 'src/index.ts',
    host: 'src/system/host/main.ts',
    reaper: 'src/system/reaper/main.ts',
  },
  outdir: 'dist',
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
  outdir: 'dist',
  bundle: true,
  minify: true,
  target: 'es2023',
});

await writeWhole('dist/licenses.txt', licensesOf(Object.keys(metafile.inputs)));
for (const [name, schema] of Object.entries(publishedSchemas)) {
  await writeWhole(`dist/schemas/${name}`, `${JSON.stringify(schema, null, 2)}\n`);
}
await writeDeclarations('dist/types');
