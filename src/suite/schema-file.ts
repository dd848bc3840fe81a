import { compileSchema } from '../grading/checks/json-schema.ts';
import { isMapping } from './document.ts';
import { parseDocument } from './documents.ts';
import { readProjectFile } from './files.ts';
import { messageOf, UsageError } from './problems.ts';

/** A user's JSON Schema file, proved to compile. */
export async function readSchemaFile(root: string, file: string): Promise<Record<string, unknown>> {
  const { value } = parseDocument(file, readProjectFile(root, file));
  try {
    if (!isMapping(value)) throw new Error('it is not an object');
    await compileSchema(value);
    return value;
  } catch (error) {
    throw new UsageError({
      file,
      message: `This is not a valid JSON Schema: ${messageOf(error)}.`,
      fix: 'Correct the schema, or name its draft in `$schema`.',
    });
  }
}
