import { join } from 'node:path';
import { digest } from '../system/files/digest.ts';
import { readText } from '../system/files/read.ts';
import { writeFileAtomic } from '../system/files/write.ts';
import { defineFormat, parseStored } from './format.ts';
import { prepareStateFile, statePath } from './state.ts';

const suspectsFormat = defineFormat('suspects', {
  name: 'list of suspects',
  version: 1,
  fix: 'Delete the file.',
});

/** `key` names the suite and the branch. */
const fileName = (key: string[]) => `${digest(key)}.json`;

export async function readSuspects(root: string, key: string[]): Promise<string[]> {
  const file = statePath('suspects', fileName(key));
  const text = await readText(join(root, file));
  return text === undefined ? [] : parseStored(suspectsFormat, text, file).subjects;
}

export const writeSuspects = async (root: string, key: string[], subjects: string[]): Promise<void> =>
  writeFileAtomic(
    join(root, prepareStateFile(root, 'suspects', fileName(key))),
    JSON.stringify({ format: 1, subjects }),
  );
