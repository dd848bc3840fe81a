import { resolve } from 'node:path';
import { UsageError } from '../suite/problems.ts';
import { readText } from '../suite/stored.ts';

/** The text of a file that an agent's definition names. */
export async function readHarnessFile(root: string, file: string): Promise<string> {
  const text = await readText(resolve(root, file));
  if (text !== undefined) return text;
  throw new UsageError({ file, message: 'there is no such file', fix: 'add it, or correct the path in passbar.yaml' });
}
