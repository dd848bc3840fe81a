import Type from 'typebox';
import { UsageError } from '../core/errors.ts';
import { type Document, partOf, problemAt } from '../documents/document.ts';
import { parseJson } from '../documents/json.ts';
import { validated } from '../documents/schema/validate.ts';
import { type Comparable, type Comparison, compareReports } from '../gate/compare.ts';
import { refuseNewerFormat } from '../store/format.ts';
import { readReportText } from '../store/report.ts';

const anyOfTypes = (...type: string[]) => Type.Unsafe<unknown>({ type });

const comparableSchema = Type.Object({
  scripted: Type.Optional(Type.Boolean()),
  rows: Type.Array(
    Type.Object({
      id: anyOfTypes('string', 'number'),
      pass: anyOfTypes('boolean', 'null'),
      score: Type.Optional(anyOfTypes('number', 'null')),
    }),
    { minItems: 1 },
  ),
});

async function readComparable(source: string | Comparable, name: string): Promise<Comparable> {
  const document: Document =
    typeof source === 'string'
      ? parseJson(source, await readReportText(source))
      : parseJson(name, JSON.stringify(source ?? null));
  refuseNewerFormat((document.value as { format?: unknown } | null)?.format, document.file);
  const report = validated(comparableSchema, document) as Comparable;
  const seen = new Set<string>();
  for (const [index, { id }] of report.rows.entries()) {
    if (seen.has(String(id))) {
      throw new UsageError(problemAt(partOf(document, 'rows', index), `Two rows have the id ${id}.`, 'Keep one.'));
    }
    seen.add(String(id));
  }
  return report;
}

/** Compares two reports, each a file or a value. */
export async function compare(first: string | Comparable, second: string | Comparable): Promise<Comparison> {
  const [a, b] = [await readComparable(first, 'the first report'), await readComparable(second, 'the second report')];
  if (a.scripted !== undefined && b.scripted !== undefined && a.scripted !== b.scripted) {
    throw new UsageError({
      message: 'One report is scripted and the other live. Scripted results are never compared with live ones.',
      fix: 'Make both with --scripted, or both without.',
    });
  }
  return compareReports(a, b);
}
