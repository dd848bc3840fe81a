import { Document, isScalar, type ScalarTag, visit } from 'yaml';
import { isEmptyValue } from '../../grading/checks/check.ts';
import { escapeRegex } from '../../text/pattern.ts';
import { AmbiguousValue, listReadings } from '../../text/values.ts';
import { caseSchema, type RawCase } from './schema.ts';

/** Puts the keys of a case in the order of the reference, and leaves out the empty ones. */
export const orderCaseKeys = (keys: RawCase): RawCase =>
  Object.fromEntries(
    (Object.keys(caseSchema.properties) as (keyof RawCase)[])
      .filter((key) => keys[key] !== undefined && !isEmptyValue(keys[key]))
      .map((key) => [key, keys[key]]),
  );

/** Written as it was typed, a value such as `1.10` is read back with both its readings. */
const asTyped: ScalarTag = {
  tag: 'ambiguous',
  default: true,
  identify: (value) => value instanceof AmbiguousValue,
  resolve: (text) => text,
  stringify: ({ value }) => String(listReadings(value).find((one) => typeof one === 'string')),
};

/** YAML would give a table's cell `500` only one type. So it becomes a matcher that takes the number and the text. */
export function keepBothTypes(key: string, value: unknown): unknown {
  const [one, other] = listReadings(value).map(String);
  const isNumberCell = value instanceof AmbiguousValue && one === other && Number.isFinite(Number(one));
  return isNumberCell && !key.startsWith('$') ? { $regex: `^${escapeRegex(`${one}`)}$` } : value;
}

/** Writes YAML as a person would: short lists on one line, no aliases, and quotes in which a backslash is plain text. */
export function formatYaml(value: unknown): string {
  const document = new Document(value, keepBothTypes, { aliasDuplicateObjects: false, customTags: [asTyped] });
  visit(document, {
    Seq(_, list) {
      list.flow = list.items.every(isScalar) && /^[^\\]{0,80}$/.test(JSON.stringify(list));
    },
  });
  return document.toString({ lineWidth: 0, singleQuote: true, flowCollectionPadding: false });
}
