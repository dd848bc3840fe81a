import type { AgentDefinition } from '../../core/agent.ts';
import type { Check } from '../../core/case.ts';
import { UsageError } from '../../core/errors.ts';
import { type Document, showJson } from '../../documents/document.ts';
import { parseDocument } from '../../documents/parse.ts';
import type { RawCase } from '../cases/schema.ts';
import type { ImportSource } from './source.ts';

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

/** What a source says about the agent of a case. */
export interface SourceAgent {
  name: string;
  definition?: AgentDefinition;
  system?: string;
  /** An agent with this `prompt` template makes the case's prompt from its `inputs`. */
  template?: string;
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
