import { basename, posix, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { UsageError } from '../../core/errors.ts';
import { type Document, getPart, listItems } from '../../documents/document.ts';
import { isWithin, resolveInProject } from '../../system/files/paths.ts';
import { isFile, isFolder, readUserFile } from '../../system/files/read.ts';
import { isMapping } from '../../text/values.ts';
import { getPlace, type ImportNote, NoCounterpart, type Place, type SourceAgent } from './importer.ts';

export interface SourceOptions {
  /** Each is `key=field`. */
  map?: string[];
  /** The skill that a list of trigger tests is about. */
  skill?: string;
}

/** A file or folder that is being imported. Every path starts at the project root. */
export class ImportSource {
  readonly root: string;
  readonly path: string;
  readonly options: SourceOptions;
  /** The items, lines or rows of the file. A folder has none. */
  records: Document[] = [];
  notes: ImportNote[] = [];

  constructor(root: string, path: string, options: SourceOptions) {
    this.root = root;
    this.path = path;
    this.options = options;
  }

  isFile = (path: string): boolean => isFile(resolve(this.root, path));

  isFolder = (path: string): boolean => isFolder(resolve(this.root, path));

  /** Lists the files that a glob matches. The glob starts at `folder`. */
  list(folder: string, glob = '**'): string[] {
    const options = { cwd: resolve(this.root, folder), dot: true, followSymbolicLinks: false };
    const files = globSync(glob, { ...options, ignore: ['**/node_modules', '**/.git'] });
    return files.map((file) => posix.join(folder, file)).sort();
  }

  /**
   * Returns the absolute path of a file that the source names. Its content may end up in a case, so it must be in the
   * project, or beside a source that is not, and it must not be a file of environment variables.
   */
  locate(file: string): string {
    const absolute = resolve(this.root, file);
    const own = resolve(this.root, this.path, '..');
    try {
      resolveInProject(isWithin(this.root, resolve(this.root, this.path)) ? this.root : own, absolute);
    } catch (error) {
      if (error instanceof UsageError) throw new NoCounterpart(`${file} is outside the project, so it is not read.`);
      throw error;
    }
    if (/^\.env\b|\.env$/.test(basename(file))) throw new NoCounterpart(`${file} may contain keys, so it is not read.`);
    if (!isFile(absolute)) throw new NoCounterpart(`The file ${file} does not exist.`);
    return absolute;
  }

  read = (file: string): string => readUserFile(this.locate(file), file);

  /** Records that something came across with a difference. */
  note(place: Document | Place, message: string, lost = false): void {
    this.notes.push({ ...('locate' in place ? getPlace(place) : place), message, lost });
  }

  /** Records each key of a mapping that is not one of `known`, which are separated by white space. */
  noteOtherKeys(document: Document, known: string): void {
    const names = known.split(/\s+/);
    for (const key of Object.keys(isMapping(document.value) ? document.value : {})) {
      if (!names.includes(key)) this.note(getPart(document, key), `The key \`${key}\` has no counterpart.`, true);
    }
  }
}

export const hasKey = ({ value }: Document, ...keys: string[]): boolean =>
  isMapping(value) && keys.some((key) => Object.hasOwn(value, key));

export function getText(document: Document, ...path: string[]): string | undefined {
  const { value } = getPart(document, ...path);
  return ['string', 'number'].includes(typeof value) && String(value).trim() !== '' ? String(value) : undefined;
}

/** Lists the items under a key. A single value is one item, and a missing one is none. */
export function listParts(document: Document, ...path: string[]): Document[] {
  const part = getPart(document, ...path);
  return (part.value ?? undefined) === undefined ? [] : listItems(part);
}

/** The agent of the formats that test a skill or a plugin. A new suite gets it with the project's plugins. */
export const codingAgent: SourceAgent = { name: 'claude-code', definition: { type: 'claude-code' } };
