import { rmSync } from 'node:fs';
import { publishedSchemas } from '../src/suite/published-schemas.ts';
import { writeFileAtomic } from '../src/system/files/write.ts';
import { compile, mainEntries } from './compile.ts';
import { buildDeclarations } from './declarations.ts';
import { licensesOf } from './licenses.ts';

rmSync('dist', { recursive: true, force: true });

const sources = await compile('dist', mainEntries);

await writeFileAtomic('dist/licenses.txt', licensesOf(sources));
for (const [name, schema] of Object.entries(publishedSchemas)) {
  await writeFileAtomic(`dist/schemas/${name}`, `${JSON.stringify(schema, null, 2)}\n`);
}
await writeFileAtomic('dist/types/index.d.ts', buildDeclarations());
