import { existsSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

const entries = {
  action: 'src/action/main.ts',
  cli: 'src/cli/main.ts',
  index: 'src/index.ts',
  host: 'src/agents/host/main.ts',
  reaper: 'src/agents/reaper/main.ts',
};

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: Object.fromEntries(Object.entries(entries).filter(([, file]) => existsSync(file))),
  outdir: 'dist',
  // Chunks sit beside the entries, so that `new URL('./host.js', import.meta.url)` holds in any of them.
  chunkNames: 'chunk-[hash]',
  bundle: true,
  splitting: true,
  preserveSymlinks: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  banner: {
    js: "import{createRequire as __require_from}from'node:module';const require=__require_from(import.meta.url);",
  },
  logLevel: 'warning',
});

await build({
  entryPoints: ['src/report/page/page.ts', 'src/report/page/page.css'],
  outdir: 'dist',
  bundle: true,
  minify: true,
  target: 'es2023',
  logLevel: 'warning',
});
