import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { writeFileAtomic } from '../src/system/files/write.ts';

/** Writes the declarations that the library's entry reaches. The package has no dependencies, so they may import none. */
export async function writeDeclarations(folder: string): Promise<void> {
  const all = mkdtempSync(join(tmpdir(), 'passbar-types-'));
  try {
    const flags = ['--noEmit', 'false', '--noCheck', '--declaration', '--emitDeclarationOnly', '--rootDir', '.'];
    execFileSync('node_modules/.bin/tsc', [...flags, '--outDir', all], { stdio: 'inherit' });
    const reached = new Set(['index']);
    for (const module of reached) {
      const declared = readFileSync(join(all, 'src', `${module}.d.ts`), 'utf8');
      const text = declared.replace(/(?<=from |import\()['"]([^'"]+)['"]/g, (_, specifier: string) => {
        if (!specifier.startsWith('.')) throw new Error(`The public types of src/${module}.ts import ${specifier}.`);
        const stem = specifier.replace(/\.ts$/, '');
        reached.add(posix.join(posix.dirname(module), stem));
        return `'${stem}.js'`;
      });
      await writeFileAtomic(join(folder, `${module}.d.ts`), text);
    }
  } finally {
    rmSync(all, { recursive: true });
  }
}
