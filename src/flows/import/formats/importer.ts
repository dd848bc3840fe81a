import { basename, posix, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import type { AgentDefinition } from '../../../core/agent.ts';
import type { Check } from '../../../core/case.ts';
import { UsageError } from '../../../core/errors.ts';
import { memoize } from '../../../core/memoize.ts';
import { type Document, getPart, listItems, showJson } from '../../../documents/document.ts';
import { parseDocument } from '../../../documents/parse.ts';
import type { RawCase } from '../../../suite/cases/schema.ts';
import { isWithin, resolveInProject } from '../../../system/files/paths.ts';
import { isFile, isFolder, readUserFile } from '../../../system/files/read.ts';
import { isMapping } from '../../../text/values.ts';

/** A format of another tool. */
export interface Importer {
  name: string;
  /** Picks its files or folders from a list of paths, by their names alone. */
  find(paths: string[]): string[];
  /** Says whether a file or folder that the user named is in this format. */
  recognizes(source: ImportSource): boolean;
  read(source: ImportSource): Promise<ImportedCase[]>;
}

export interface Place {
  file: string;
  line: number;
}

export const getPlace = (document: Document): Place => ({ file: document.file, line: document.locate([]).line });

/** Something that is `lost` has no counterpart. Anything else came across with a difference that the user should know. */
export interface ImportNote extends Place {
  message: string;
  lost?: boolean;
}

/** passbar cannot express this part of a source. Unlike a file that does not parse, it does not stop the import. */
export class NoCounterpart extends Error {}

/** The keys of a case that do the work of one assertion. */
export interface GradingKeys {
  expected?: unknown;
  checks?: Check[];
  rubric?: string[];
  must_mention?: string[];
  unacceptable?: string[];
  judge_reads?: 'actions' | 'trace';
}

/** One thing that the source checks. It has `keys`, or else `lost` says why it has none. */
export interface Assertion {
  place: Place;
  /** What the source wrote, in short. */
  label: string;
  keys?: GradingKeys;
  lost?: string;
}

/** Runs one step of a conversion, and returns why it failed if something has no counterpart. */
export function tryConversion<T>(
  convert: () => T,
): { value: T; lost?: undefined } | { value?: undefined; lost: string } {
  try {
    return { value: convert() };
  } catch (error) {
    if (error instanceof NoCounterpart) return { lost: error.message };
    throw error;
  }
}

/** Parses YAML or JSON that stands inside a value. If it is broken, only what uses that value is lost. */
export function parseEmbedded(text: string, what: string): unknown {
  try {
    return parseDocument('', text).value;
  } catch (error) {
    if (error instanceof UsageError) throw new NoCounterpart(`${what} is not valid YAML or JSON.`);
    throw error;
  }
}

export function convertAssertion(document: Document, convert: () => GradingKeys): Assertion {
  const { value: keys, lost } = tryConversion(convert);
  return { place: getPlace(document), label: showJson(document.value), keys, lost };
}

/** passbar reads slashes around a pattern as its marks, and ignores a line break at its end. */
export const keepPattern = (pattern: string): string => pattern.replace(/^\//, '\\/').replace(/\n/g, '\\n');

/** A case writes its first turn, and the simulated user only the later ones. */
export const greeting = 'Hello.';
export const greetingNote = `The simulated user opens with "${greeting}", and follows its goal from the second turn.`;

/** What a source says about the agent of a case. */
export interface SourceAgent {
  name: string;
  definition?: AgentDefinition;
  system?: string;
  /** An agent with this `prompt` template makes the case's prompt from its `inputs`. */
  template?: string;
  /** This file has the template and the system message, so the agent refers to it. */
  file?: string;
  judge?: AgentDefinition;
}

export interface ImportedCase {
  place: Place;
  /** The id that the source suggests. */
  name?: string;
  /** Words to make an id of. */
  title: string;
  /** What the case asks. An id that is made from this survives reordering, and edits to the assertions. */
  identity: unknown;
  /** All keys but `id`, `agent`, `origin` and those that grade. */
  keys: RawCase;
  assertions: Assertion[];
  agent?: SourceAgent;
  /** They replace `keys.prompt` if the agent has the template. */
  inputs?: Record<string, string>;
  /** The files of its workspace: for each path there, the file to copy. */
  files?: Map<string, string>;
  /** Why the case cannot be asked as the source asks it. */
  lost?: string;
}

export interface SourceOptions {
  /** Each is `key=field`. */
  map?: string[];
  /** The skill that a list of trigger tests is about. */
  skill?: string;
}

const maxExpandedMegabytes = 128;

/** A file or folder that is being imported. Every path starts at the project root. */
export class ImportSource {
  readonly root: string;
  readonly path: string;
  readonly options: SourceOptions;
  /** The items, lines or rows of the file. A folder has none. */
  documents: Document[] = [];
  notes: ImportNote[] = [];
  #size = 0;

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

  /** Reads a file of YAML or JSON, which many `$ref`s may name. */
  parse = memoize((file: string): Document => parseDocument(file, this.read(file)));

  /** Counts the characters of a part that is used once more, since a short file can stand for a huge one. */
  grow(characters: number): void {
    // Even a tiny part costs time and memory.
    this.#size += Math.max(characters, 500);
    if (this.#size <= maxExpandedMegabytes * 2 ** 20) return;
    throw new UsageError({
      file: this.path,
      message: `Its references, variables and templates expand to over ${maxExpandedMegabytes} MB.`,
      fix: 'Check that no `$ref` leads back to itself, or import the tests in smaller parts.',
    });
  }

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
