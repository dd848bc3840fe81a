import { compileSchema } from '../grading/checks/json-schema.ts';

/** Says how a value breaks a schema, or nothing when it follows it. */
export type SchemaCheck = (value: unknown) => string | undefined;

export async function schemaCheck(schema: Record<string, unknown>): Promise<SchemaCheck> {
  const validate = await compileSchema(schema);
  return (value) => {
    const [error] = validate(value) ? [] : (validate.errors ?? []);
    if (!error) return undefined;
    const detail = error.params.additionalProperty ?? error.params.allowedValues?.join(', ');
    return `${error.instancePath.slice(1) || 'it'} ${error.message}${detail ? ` (${detail})` : ''}`;
  };
}
