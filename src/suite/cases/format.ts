import { Document, isScalar, visit } from 'yaml';
import { isEmptyValue } from '../../grading/checks/check.ts';
import { caseSchema, type RawCase } from './schema.ts';

/** Puts the keys of a case in the order of the reference, and leaves out the empty ones. */
export const orderCaseKeys = (keys: RawCase): RawCase =>
  Object.fromEntries(
    (Object.keys(caseSchema.properties) as (keyof RawCase)[])
      .filter((key) => keys[key] !== undefined && !isEmptyValue(keys[key]))
      .map((key) => [key, keys[key]]),
  );

/** Writes YAML as a person would: short lists on one line, no aliases, and quotes in which a backslash is plain text. */
export function formatYaml(value: unknown): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Seq(_, list) {
      list.flow = list.items.every(isScalar) && /^[^\\]{0,80}$/.test(JSON.stringify(list));
    },
  });
  return document.toString({ lineWidth: 0, singleQuote: true, flowCollectionPadding: false });
}
