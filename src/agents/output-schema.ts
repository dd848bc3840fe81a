import { withinRegexLimit } from '../grading/pattern.ts';
import { readSchemaFile } from '../suite/schema-file.ts';
import { type SchemaCheck, schemaCheck } from './schema-check.ts';

export interface OutputSchema {
  schema: Record<string, unknown>;
  fault: SchemaCheck;
}

export async function loadOutputSchema(root: string, file: string): Promise<OutputSchema> {
  const schema = await readSchemaFile(root, file);
  const check = await schemaCheck(schema);
  return { schema, fault: (value) => withinRegexLimit('output_schema', () => check(value)) };
}
