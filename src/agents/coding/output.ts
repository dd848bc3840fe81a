import { realpath, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { errorMessage } from '../../core/errors.ts';
import type { Transcript } from '../../core/transcript.ts';
import { isWithin } from '../../system/files/paths.ts';
import { readText } from '../../system/files/read.ts';
import { outputLimit } from '../../system/process.ts';
import { findJsonSpans } from '../../text/embedded-json.ts';
import { type OutputSchema, toOutputError } from '../structured-output.ts';

async function readOutputFile(workspace: string, file: string): Promise<unknown> {
  const path = await realpath(resolve(workspace, file)).catch(() => undefined);
  if (!path) throw new Error('the agent did not write it');
  // passbar reads it from outside the sandbox, where a link could reach the expected answers.
  if (!isWithin(workspace, path)) throw new Error('it is a link to a file outside the workspace');
  const stats = await stat(path);
  if (!stats.isFile() || stats.size > outputLimit)
    throw new Error(`it is not a file, or it is larger than ${outputLimit / 2 ** 20} MB`);
  return JSON.parse((await readText(path)) ?? '');
}

/** Reads `output_file` if it is set, or else the CLI's structured output. With a schema, the answer is searched last. */
export async function readCliOutput(
  transcript: Transcript,
  { workspace, file, schema }: { workspace: string; file: string | undefined; schema: OutputSchema | undefined },
): Promise<unknown> {
  const broken = (message: string) => toOutputError(message, transcript);
  let { output } = transcript;
  if (file) {
    output = await readOutputFile(workspace, file).catch((error) => {
      throw broken(`No structured output in ${file}: ${errorMessage(error)}.`);
    });
  }
  if (!schema) return output;
  if (output === undefined) {
    const values = findJsonSpans(transcript.answer).map(({ value }) => value);
    output = values.findLast((value) => value !== undefined && !schema.fault(value)) ?? values.at(-1);
  }
  if (output === undefined) throw broken('The answer is not the JSON that `output_schema` asks for.');
  const mismatch = schema.fault(output);
  if (mismatch) throw broken(`The structured output does not match \`output_schema\`: ${mismatch}.`);
  return output;
}
