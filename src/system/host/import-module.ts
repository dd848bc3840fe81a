import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { listAncestors, openDisk } from '../imports/file-tree.ts';

const disk = openDisk();

const hasTsconfig = (file: string) =>
  listAncestors(dirname(file)).some((folder) =>
    ['tsconfig.json', 'jsconfig.json'].some((name) => disk.find(join(folder, name))),
  );

/** Node itself loads JavaScript wherever it can, so that a module which Node would refuse fails here too. */
export async function importModule(file: string): Promise<{ default?: unknown }> {
  const isPlain = !/\.([cm]?tsx?|jsx)$/.test(file);
  if (isPlain && !hasTsconfig(file)) return import(pathToFileURL(file).href);
  const { importWithJiti, needsPaths } = await import('./typescript.ts');
  return isPlain && !needsPaths(file) ? import(pathToFileURL(file).href) : importWithJiti(file);
}
