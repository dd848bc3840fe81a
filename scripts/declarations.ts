import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { rollup } from 'rollup';
import { dts } from 'rollup-plugin-dts';

/** Returns the library's types as one file. The package has no dependencies, so the types may import none. */
export async function buildDeclarations(): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'passbar-types-'));
  try {
    // The plugin could compile the source itself, but tsc is many times faster.
    const flags = ['--noEmit', 'false', '--noCheck', '--declaration', '--emitDeclarationOnly', '--rootDir', '.'];
    execFileSync('node_modules/.bin/tsc', [...flags, '--outDir', folder], { stdio: 'inherit' });
    const bundle = await rollup({
      input: join(folder, 'src/index.d.ts'),
      plugins: [dts()],
      external: /^[^./]/,
      treeshake: { moduleSideEffects: false },
    });
    const [{ code, imports }] = (await bundle.generate({ format: 'es' })).output;
    if (imports.length > 0) throw new Error(`The public types need these packages: ${imports.join(', ')}.`);
    return code;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
