// Generates the schemas of the stored files from their types. With --check, it fails if they are out of date.

import { readFileSync, writeFileSync } from 'node:fs';
import { createGenerator, type Definition } from 'ts-json-schema-generator';

const target = 'src/store/schemas.json';

function generate(): Definition {
  const schema = createGenerator({
    path: 'src/store/stored-types.ts',
    topRef: false,
    encodeRefs: false,
    skipTypeCheck: true,
  }).createSchema('StoredTypes');
  // A later release may add codes and kinds, which this release only has to show.
  const open = { ReasonCode: { type: 'string' }, WeakeningKind: { type: 'string' } } as const;
  const { StopCode: _partOfReasonCode, ...definitions } = schema.definitions ?? {};
  return { properties: schema.properties, definitions: { ...definitions, ...open } };
}

const withoutComment = ({ description: _description, ...schema }: Definition): Definition => schema;

function relax(closed: Definition): Definition {
  // A later release may add keys. The generator's own option for that loses the types of inherited keys.
  const schema = { ...closed, ...(closed.additionalProperties === false && { additionalProperties: undefined }) };
  // A flag that passbar only writes as `true` may be set to `false` by hand.
  if (schema.const === true) return { type: 'boolean' };
  // JSON leaves out a key whose value is undefined, and `unknown` allows that value.
  const isUnknown = (key: string) => Object.keys(withoutComment(schema.properties?.[key] as Definition)).length === 0;
  return Array.isArray(schema.required)
    ? { ...schema, required: schema.required.filter((key) => !isUnknown(key)) }
    : schema;
}

/** Comments are left out, so that rewording one does not change the file. */
function adjust(_key: string, value: Definition | null): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return relax(typeof value.description === 'string' ? withoutComment(value) : value);
}

/** Writes one schema on each line, which keeps the file short and lets git merge it. */
function format(schema: Definition): string {
  const sections = Object.entries(schema).map(([section, schemas]) => {
    const lines = Object.keys(schemas)
      .sort()
      .map((name) => `    ${JSON.stringify(name)}: ${JSON.stringify(schemas[name], adjust)}`);
    return `  "${section}": {\n${lines.join(',\n')}\n  }`;
  });
  return `{\n${sections.join(',\n')}\n}\n`;
}

const text = format(generate());
if (!process.argv.includes('--check')) writeFileSync(target, text);
else if (readFileSync(target, 'utf8') !== text) {
  console.error(`${target} is out of date. Run \`npx jiti scripts/stored-schemas.ts\`.`);
  process.exitCode = 1;
}
