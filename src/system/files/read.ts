import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { isAbsolute, join, posix } from 'node:path';
import { errorMessage, UsageError } from '../../core/errors.ts';
import { findNearest } from '../../text/names.ts';
import { resolveInProject, toProjectPath } from './paths.ts';

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Returns the absolute path of a file or folder that a user named. It must exist, and be in the project. */
export function requirePath(root: string, path: string, kind: 'file' | 'folder'): string {
  const absolute = resolveInProject(root, path);
  if (isAbsolute(path) || path.startsWith('../')) {
    const fix = `Write ${toProjectPath(root, absolute)}.`;
    throw new UsageError({ message: `${JSON.stringify(path)} would not work in another checkout.`, fix });
  }
  if (!existsSync(absolute)) {
    const folder = posix.dirname(path);
    const siblings = isFolder(join(root, folder)) ? readdirSync(resolveInProject(root, folder)) : [];
    const meant = findNearest(posix.basename(path), siblings);
    throw new UsageError({
      message: `The ${kind} ${JSON.stringify(path)} does not exist.`,
      fix: meant
        ? `Did you mean ${posix.join(folder, meant)}?`
        : 'Create it, or correct the path. Paths start at the project root.',
    });
  }
  const stats = statSync(absolute);
  if (kind === 'file' ? stats.isFile() : stats.isDirectory()) return absolute;
  throw new UsageError({ message: `${JSON.stringify(path)} is not a ${kind}.`, fix: `Name a ${kind}.` });
}

export function isFile(absolute: string): boolean {
  try {
    return statSync(absolute, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    // A part of the path is a file, or a link that leads to itself.
    return false;
  }
}

export const isFolder = (absolute: string): boolean => existsSync(absolute) && statSync(absolute).isDirectory();

/** Reads a file that a person saved, as UTF-8 text with no byte-order mark and with `\n` line ends. */
export function readUserFile(absolute: string, file: string): string {
  const refuse = (message: string, fix: string) => new UsageError({ file, message, fix });
  let text: string;
  try {
    if (statSync(absolute).size > fileLimits.megabytes * 2 ** 20) {
      throw refuse(`The file is larger than ${fileLimits.megabytes} MB.`, 'Split it into smaller files.');
    }
    text = utf8.decode(readFileSync(absolute));
  } catch (error) {
    if (error instanceof UsageError) throw error;
    if (error instanceof TypeError) throw refuse('The file is not UTF-8 text.', saveAsUtf8);
    throw refuse(`The file cannot be read: ${errorMessage(error)}`, 'Check its path and permissions.');
  }
  if (text.includes('\0')) throw refuse('The file is not UTF-8 text.', saveAsUtf8);
  return text.replace(/\r\n?/g, '\n');
}

const saveAsUtf8 = 'Save it as UTF-8 (in a spreadsheet, "CSV UTF-8").';

export const readProjectFile = (root: string, file: string): string =>
  readUserFile(requirePath(root, file, 'file'), file);

const neverListed = new Set(['node_modules', '.git', '.passbar']);

/** Lists every file below a folder, as sorted paths from `root`. A symlink is listed as itself and never followed. */
export function listFilesUnder(root: string, folder: string): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter(({ name }) => !neverListed.has(name))
    .flatMap((entry) => {
      const path = posix.join(folder, entry.name);
      return entry.isDirectory() ? listFilesUnder(root, path) : [path];
    })
    .sort();
}

/** Returns a file's text, or undefined when there is no such file. */
export async function readText(path: string): Promise<string | undefined> {
  try {
    return new TextDecoder().decode(await readFile(path));
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(`${(error as NodeJS.ErrnoException).code}`)) return undefined;
    throw new UsageError({ file: path, message: errorMessage(error), fix: 'Name a file that can be read.' });
  }
}

/** These are the limits of one file. docs/reference/cases.md lists them. */
export const fileLimits = {
  megabytes: 32,
  depth: 100,
  /** Uses of one YAML anchor. */
  aliases: 20_000,
  /** Values in one document, once its aliases are expanded. */
  values: 2_000_000,
};

export const tooDeep = {
  message: `Values are nested more than ${fileLimits.depth} deep.`,
  fix: 'Flatten them, and check that no YAML alias refers to itself.',
};
