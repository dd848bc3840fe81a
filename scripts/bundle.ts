import { rmSync } from 'node:fs';
import { publishedSchemas } from '../src/suite/published-schemas.ts';
import { writeFileAtomic } from '../src/system/files/write.ts';
import { compile, compileRequiredPackages, mainEntries } from './compile.ts';
import { buildDeclarations } from './declarations.ts';
import { licensesOf } from './licenses.ts';

rmSync('dist', { recursive: true, force: true });

const sources = await Promise.all([compile('dist', mainEntries), compileRequiredPackages('dist')]);

await writeFileAtomic('dist/licenses.txt', licensesOf(sources.flat()));
for (const [name, schema] of Object.entries(publishedSchemas)) {
  await writeFileAtomic(`dist/schemas/${name}`, `${JSON.stringify(schema, null, 2)}\n`);
}
await writeFileAtomic('dist/types/index.d.ts', await buildDeclarations());
