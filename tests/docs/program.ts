import { PassThrough } from 'node:stream';
import { programOf } from '../../src/cli/program.ts';

/** The CLI's commands and flags, attached to no real process. */
export const { program } = programOf({ env: {}, stdout: new PassThrough(), stderr: new PassThrough(), on() {} });
