import type { Ajv, ErrorObject, ValidateFunction } from 'ajv';
import { errorMessage } from '../core/errors.ts';
import { withinRegexLimit } from './pattern.ts';
import { isMapping } from './values.ts';

export type Schema = Record<string, unknown>;

const drafts = {
  '07': async () => (await import('ajv')).default.Ajv,
  '2019': async () => (await import('ajv/dist/2019.js')).default.Ajv2019,
  '2020': async () => (await import('ajv/dist/2020.js')).default.Ajv2020,
};

const compilers = new Map<keyof typeof drafts, Promise<Ajv>>();
const compiled = new Map<string, ValidateFunction>();

async function openCompiler(draft: keyof typeof drafts): Promise<Ajv> {
  const [Compiler, formats] = await Promise.all([drafts[draft](), import('ajv-formats')]);
  const ajv = new Compiler({
    strict: false,
    allErrors: true,
    addUsedSchema: false,
    ownProperties: true,
    logger: false,
  });
  // ajv divides in binary, where 19.99 is not a multiple of 0.01.
  ajv.removeKeyword('multipleOf').addKeyword({
    keyword: 'multipleOf',
    type: 'number',
    errors: false,
    error: { message: ({ schema }) => `must be multiple of ${schema}` },
    validate: (step: number, value: number) => Number.isInteger(Number((value / step).toPrecision(15))),
  });
  return formats.default.default(ajv);
}

function getCompiler($schema: unknown): Promise<Ajv> {
  const draft = /draft-0/.test(`${$schema}`) ? '07' : /2019/.test(`${$schema}`) ? '2019' : '2020';
  const compiler = compilers.get(draft) ?? openCompiler(draft);
  compilers.set(draft, compiler);
  return compiler;
}

/** Extensions start with `x-`. The others are notes that OpenAPI and other tools write. */
const annotation =
  /^(x-|\$)|^(example|discriminator|xml|externalDocs|enumNames|errorMessage|markdownDescription|propertyOrdering)$/;
const schemasByName = /^(properties|patternProperties|dependentSchemas|\$defs|definitions)$/;
const schemas =
  /^((prefix|additional|unevaluated)?[iI]tems|(additional|unevaluated)Properties|propertyNames|(all|any|one)Of|not|if|then|else|contains)$/;

/** Lists the keys that a validator would skip, such as `requierd`. */
export async function findUnknownKeywords(root: Schema): Promise<string[]> {
  const { keywords } = (await getCompiler(root.$schema)).RULES;
  const visit = (schema: unknown): string[] =>
    Object.entries(isMapping(schema) ? schema : {}).flatMap(([key, value]) => {
      if (!keywords[key] && !annotation.test(key)) return key;
      if (schemasByName.test(key)) return Object.values(value ?? {}).flatMap(visit);
      return schemas.test(key) ? [value].flat().flatMap(visit) : [];
    });
  return [...new Set(visit(root))];
}

/** Compiles a user's JSON Schema, as draft 2020-12 unless its `$schema` names an earlier one. Throws if it is not valid. */
export async function compileSchema({ $schema, $async: _, ...schema }: Schema): Promise<ValidateFunction> {
  const ajv = await getCompiler($schema);
  const key = JSON.stringify([$schema, schema]);
  const validate = compiled.get(key) ?? ajv.compile(schema);
  compiled.set(key, validate);
  return validate;
}

/** Says how a value breaks a schema, or nothing when it follows it. */
export type SchemaCheck = (value: unknown) => string | undefined;

/** Its result throws if a pattern backtracks without end. `name` says whose schema it is. */
export async function createSchemaCheck(schema: Schema, name: string): Promise<SchemaCheck> {
  const validate = await compileSchema(schema);
  const canTakeLong = /"(pattern|patternProperties|format|\$ref)"/.test(JSON.stringify(schema));
  return (value) => {
    const isValid = canTakeLong ? withinRegexLimit(name, () => validate(value)) : validate(value);
    const [error] = isValid ? [] : (validate.errors ?? []);
    return error && describeSchemaError(error, 'it');
  };
}

/** A pattern backtracks when it does not match, so a tool refuses a value that takes too long, and the attempt goes on. */
export async function createToolCheck(schema: Schema): Promise<SchemaCheck> {
  const check = await createSchemaCheck(schema, "the tool's schema");
  return (value) => {
    try {
      return check(value);
    } catch (error) {
      return errorMessage(error);
    }
  };
}

/** `subject` names the whole value. */
export function describeSchemaError({ instancePath, message, params }: ErrorObject, subject: string): string {
  const detail = params.additionalProperty ?? params.allowedValues?.join(', ');
  return `${instancePath.slice(1) || subject} ${message}${detail ? ` (${detail})` : ''}`;
}
