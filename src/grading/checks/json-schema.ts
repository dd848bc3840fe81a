import type { Ajv, ValidateFunction } from 'ajv';
import { isMapping } from '../../suite/document.ts';
import { withinRegexLimit } from '../pattern.ts';
import { listed } from '../text.ts';
import { typedOutput } from '../typed-output.ts';
import type { Checker } from './check.ts';

type Schema = Record<string, unknown>;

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
  return formats.default.default(ajv);
}

/** Compiles a user's JSON Schema, as draft 2020-12 unless its `$schema` names an earlier one. Throws if it is not valid. */
export async function compileSchema({ $schema, $async: _, ...schema }: Schema): Promise<ValidateFunction> {
  const draft = /draft-0/.test(`${$schema}`) ? '07' : /2019/.test(`${$schema}`) ? '2019' : '2020';
  const compiler = compilers.get(draft) ?? openCompiler(draft);
  compilers.set(draft, compiler);
  const ajv = await compiler;
  const key = draft + JSON.stringify(schema);
  const validate = compiled.get(key) ?? ajv.compile(schema);
  compiled.set(key, validate);
  return validate;
}

export const jsonSchema: Checker<'json_schema'> = async (wanted, evidence) => {
  // A schema given as a file was read when the suite was loaded.
  const schema = wanted as Schema;
  const keys = isMapping(schema.properties) ? Object.keys(schema.properties) : [];
  const output = typedOutput(evidence, { list: schema.type === 'array', keys });
  const validate = await compileSchema(schema);
  if (withinRegexLimit('json_schema', () => validate(output))) return undefined;
  return listed(
    (validate.errors ?? []).map(({ instancePath, message, params }) => {
      const detail = params.additionalProperty ?? params.allowedValues?.join(', ');
      return `${instancePath.slice(1) || 'the output'} ${message}${detail ? ` (${detail})` : ''}`;
    }),
  );
};
