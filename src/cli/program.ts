import { Command, CommanderError } from '@commander-js/extra-typings';
import manifest from '../../package.json' with { type: 'json' };
import { errorMessage, UsageError } from '../core/errors.ts';
import type { Session } from '../core/session.ts';
import { plainText } from '../text/plain-text.ts';
import { addBaseline } from './commands/baseline.ts';
import { addCalibrate } from './commands/calibrate.ts';
import { addCase, addHoldout } from './commands/cases.ts';
import { addDrift } from './commands/drift.ts';
import { addMutate, addSuggest } from './commands/mutate.ts';
import { addCompare, addRegrade, addView } from './commands/reports.ts';
import { addCheck, addMerge, addRun } from './commands/run.ts';
import { addDemo, addImport, addInit, addValidate } from './commands/setup.ts';
import { createCli } from './console.ts';

const commands = [
  addDemo,
  addInit,
  addImport,
  addValidate,
  addRun,
  addCheck,
  addBaseline,
  addCompare,
  addMutate,
  addSuggest,
  addDrift,
  addHoldout,
  addCalibrate,
  addRegrade,
  addCase,
  addMerge,
  addView,
];

const exitCodeHelp = `
Exit codes: 0 pass, 1 the gate failed, 2 bad usage or files, 3 inconclusive.`;

export function createProgram(host: NodeJS.Process, overrides: Partial<Session> = {}) {
  const program = new Command('passbar')
    .description(manifest.description)
    .version(manifest.version, '-V, --version', 'print the version')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ writeOut: (text) => host.stdout.write(text), writeErr: (text) => host.stderr.write(text) })
    .addHelpText('after', exitCodeHelp)
    .exitOverride()
    .option('-C, --cwd <dir>', 'the project root; every other path is relative to it')
    .option('--evals <dir>', "the suite's folder", 'evals')
    .option('--scripted', "replay each agent's `script` instead of calling its model");
  const cli = createCli(host, () => program.opts(), overrides);
  for (const add of commands) add(program as unknown as Command, cli);
  return { program, cli };
}

/** Runs the command in `host.argv`. Tests replace parts of the session, such as its clock, through `overrides`. */
export async function runCli(host: NodeJS.Process, overrides: Partial<Session> = {}): Promise<void> {
  // Until a command has finished, any way out of the process means that nothing was decided.
  host.exitCode = 3;
  const { program, cli } = createProgram(host, overrides);
  try {
    await program.parseAsync(host.argv);
    host.exitCode = cli.exitCode;
  } catch (error) {
    if (error instanceof CommanderError) {
      host.exitCode = error.exitCode === 0 ? 0 : 2;
    } else if (error instanceof UsageError) {
      cli.warn(plainText(error.message));
      host.exitCode = 2;
    } else {
      cli.warn(plainText(`passbar could not go on: ${errorMessage(error)}`));
    }
  }
}
