import { Ajv } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';

/** Says how a value breaks a schema, or nothing when it follows it. */
export type SchemaCheck = (value: unknown) => string | undefined;

const compiled = new Map<string, SchemaCheck>();

/** Compiles a user's JSON Schema, by default as draft 2020-12. Throws when it is no schema. */
export function compileSchema(schema: Record<string, unknown>): SchemaCheck {
  const key = JSON.stringify(schema);
  const check = compiled.get(key) ?? compile(schema);
  compiled.set(key, check);
  return check;
}

function compile({ $schema, ...schema }: Record<string, unknown>): SchemaCheck {
  const draft = String($schema);
  const Dialect = draft.includes('draft-0') ? Ajv : draft.includes('2019-09') ? Ajv2019 : Ajv2020;
  const ajv = new Dialect({ strict: false, logger: false, validateSchema: false, ownProperties: true });
  formats.default(ajv);
  const validate = ajv.compile(schema);
  return (value) => {
    if (validate(value)) return undefined;
    const { instancePath, message, params } = validate.errors?.at(-1) ?? {};
    const detail = params?.additionalProperty ?? params?.allowedValues;
    return `${instancePath || 'the value'} ${message}${detail ? `: ${JSON.stringify(detail)}` : ''}`;
  };
}
