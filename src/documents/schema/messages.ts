import type { ErrorObject } from 'ajv';
import type { Problem } from '../../core/errors.ts';
import { findMeantKey, suggest } from '../../text/nearest.ts';
import { type Document, getPart, problemAt, showJson } from '../document.ts';
import { listTypes, type Shape } from './coerce.ts';

const typeNames: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'keys with values',
};

const examples: Record<string, string> = {
  string: 'Write text, in quotes if it contains `: ` or starts with a symbol.',
  number: 'Write digits with a decimal point and no separators or unit, as in 1280.5.',
  integer: 'Write a whole number, as in 3.',
  boolean: 'Write true or false.',
  array: 'Write a list, as in [a, b], or one `- item` a line.',
  object: 'Write `key: value` pairs.',
};

const bounds: Record<string, string> = { '>=': 'at least', '>': 'more than', '<=': 'at most', '<': 'less than' };

/** ajv reports an error for every branch of a union. Only the branch of the value's own type is useful. */
function withoutOtherBranches(errors: ErrorObject[]): ErrorObject[] {
  const kept = errors.filter(
    ({ keyword, schemaPath }) => !(keyword === 'type' && /\/anyOf\/\d+\/type$/.test(schemaPath)),
  );
  const explained = ({ schemaPath, instancePath }: ErrorObject) =>
    kept.some(
      (other) =>
        other.schemaPath.startsWith(`${schemaPath}/`) && `${other.instancePath}/`.startsWith(`${instancePath}/`),
    );
  return kept.filter((error) => error.keyword !== 'anyOf' || !explained(error));
}

const partAt = (document: Document, pointer: string): Document =>
  pointer
    .split('/')
    .slice(1)
    .reduce(
      (part, step) =>
        getPart(part, Array.isArray(part.value) ? Number(step) : step.replaceAll('~1', '/').replaceAll('~0', '~')),
      document,
    );

function describe(part: Document, { keyword, params, parentSchema, message }: ErrorObject): Problem {
  const shape = parentSchema as Shape;
  const name = part.name ? `\`${part.name}\`` : 'This';
  const is = `${name} is ${part.value === null ? 'empty' : showJson(part.value)}`;
  const problem = (what: string, fix: string) => problemAt(part, what, fix);
  const choices = shape.enum ?? ('const' in shape ? [shape.const] : undefined);
  if (choices) return problem(`${is}, which is not a known value.`, suggest(part.value, choices.map(String)));
  switch (keyword) {
    case 'additionalProperties': {
      const key: string = params.additionalProperty;
      const known = Object.keys(shape.properties ?? {}).filter((one) => one !== '$schema');
      const fix = shape.misplaced?.keys.includes(key)
        ? `Move it to an item under \`${shape.misplaced.under}\`.`
        : suggest(key, known, findMeantKey);
      return problemAt(getPart(part, key), `Unknown key \`${key}\`${part.name && ` in ${name}`}.`, fix);
    }
    case 'required': {
      const key: string = params.missingProperty;
      return problem(
        `\`${getPart(part, key).name}\` is missing.`,
        `Add it. ${shape.properties?.[key]?.description ?? ''}`.trim(),
      );
    }
    case 'type':
    case 'anyOf': {
      const types = [...new Set(listTypes(shape))];
      const wanted = types.map((type) => typeNames[type] ?? type).join(' or ');
      return problem(`${is}, but must be ${wanted}.`, examples[types[0] ?? ''] ?? `Write ${wanted}.`);
    }
    case 'minLength':
    case 'minItems':
    case 'minProperties':
      return problem(
        params.limit > 1 ? `${is}, which is too short.` : `${name} is empty.`,
        `Fill it in. ${shape.description ?? ''}`.trim(),
      );
    default:
      return params.comparison
        ? problem(`${is}, which is out of range.`, `Make it ${bounds[params.comparison]} ${params.limit}.`)
        : problem(`${is}, but ${message}.`, shape.description ?? 'Correct the value.');
  }
}

/** ajv's errors in a user's words. A value that breaks two keywords in one way is reported once. */
export function describeSchemaErrors(document: Document, errors: ErrorObject[]): Problem[] {
  const problems = withoutOtherBranches(errors).map((error) => describe(partAt(document, error.instancePath), error));
  return [...new Map(problems.map((problem) => [problem.message, problem])).values()];
}
