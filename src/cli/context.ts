import type { Command } from '@commander-js/extra-typings';
import type { Session } from '../flows/session.ts';
import type { Report } from '../report/report.ts';

/** What a command may do to the outside. */
export interface Cli {
  /** The session that the global flags describe. */
  session(): Session;
  /** Writes a result and a line end to stdout. Secrets are redacted, and runner commands made harmless. */
  print(text: string): void;
  /** The same, to stderr. */
  warn(text: string): void;
  /** How stdout can be drawn on. */
  terminal: { color: boolean; width: number };
  /** Writes a file, if one was asked for. A failure is reported and never changes the exit code. */
  save(file: string | undefined, render: () => string | Promise<string>): Promise<void>;
  /** Prints a report, writes the files asked for, and sets the exit code from its verdict. */
  finish(report: Report, files: { out?: string; junit?: string }): Promise<void>;
  exitWith(code: 0 | 1 | 2 | 3): void;
}

/** Adds a command to the program. It imports its flow when it runs, so that start-up stays quick. */
export type AddCommand = (program: Command, cli: Cli) => void;
