import { PassThrough } from 'node:stream';
import { createProgram } from '../../src/cli/program.ts';

/** The CLI's commands and flags, attached to no real process. */
export const { program } = createProgram({ env: {}, stdout: new PassThrough(), stderr: new PassThrough(), on() {} });
