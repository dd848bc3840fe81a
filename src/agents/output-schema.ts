import { messageOf, UsageError } from '../suite/problems.ts';
import { parseJson } from '../suite/stored.ts';
import { readHarnessFile } from './harness-file.ts';
import { compileSchema, type SchemaCheck } from './json-schema.ts';

export interface OutputSchema {
  schema: Record<string, unknown>;
  fault: SchemaCheck;
}

export async function loadOutputSchema(root: string, file: string): Promise<OutputSchema> {
  const schema = parseJson(await readHarnessFile(root, file), file) as OutputSchema['schema'];
  try {
    return { schema, fault: compileSchema(schema) };
  } catch (error) {
    throw new UsageError({ file, message: `not a JSON Schema: ${messageOf(error)}`, fix: 'correct the schema' });
  }
}
