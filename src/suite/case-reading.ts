import type { Document } from './document.ts';
import type { Fixtures } from './fixtures.ts';
import type { Problem } from './problems.ts';

/** One case while it is being read. */
export interface CaseReading {
  document: Document;
  /** The suite's folder. */
  dir: string;
  fixtures: Fixtures;
  problems: Problem[];
  warnings: Problem[];
  /** The files that the case has been found to read. */
  files: string[];
}
