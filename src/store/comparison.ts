import Type from 'typebox';
import { UsageError } from '../core/errors.ts';
import { getPart, problemAt } from '../documents/document.ts';
import { parseJson } from '../documents/json.ts';
import { validateDocument } from '../documents/schema/validate.ts';
import type { Comparable } from '../gate/comparison.ts';
import { defineFormat, parseLargeJson, refuseNewerFormat } from './format.ts';
import { reportFormat } from './report.ts';

/** This is what `compare --out` writes. Only users' programs read its contents. */
export const comparisonFormat = defineFormat('comparison', {
  name: 'comparison',
  version: 1,
  fix: 'Name the reports that it was made from.',
});

const comparableSchema = Type.Object({
  scripted: Type.Optional(Type.Boolean()),
  rows: Type.Array(
    Type.Object({
      id: Type.Unsafe<string | number>({ type: ['string', 'number'] }),
      pass: Type.Unsafe<boolean | null>({ type: ['boolean', 'null'] }),
      score: Type.Optional(Type.Unsafe<number | null>({ type: ['number', 'null'] })),
      // Another tool may store a count under this name, and then it is ignored.
      attempts: Type.Optional(Type.Unsafe({ type: ['array', 'number'], items: { type: 'object' } })),
    }),
    { minItems: 1 },
  ),
});

/** Parses one input of `compare`. Other tools can write these too, so far less is required than of a report. */
export function parseComparable(text: string, file: string): Comparable {
  // Only the slower parser notices a repeated key, which a file that passbar wrote never has.
  const document = /^\{\s*"format":/.test(text) ? parseLargeJson(file, text) : parseJson(file, text);
  refuseNewerFormat(reportFormat, document);
  if (comparisonFormat.matches(document.value)) {
    throw new UsageError({ file, message: 'This is a comparison, not a report.', fix: comparisonFormat.fix });
  }
  const report = validateDocument(comparableSchema, document) as Comparable;
  const seen = new Set<string>();
  for (const [index, { id }] of report.rows.entries()) {
    if (seen.has(String(id))) {
      throw new UsageError(problemAt(getPart(document, 'rows', index), `Two rows have the id ${id}.`, 'Keep one.'));
    }
    seen.add(String(id));
  }
  return report;
}
