import { UsageError } from '../../core/errors.ts';
import { type Comparable, type Comparison, compareReports } from '../../gate/comparison.ts';
import { parseComparable } from '../../store/comparison.ts';
import { readReportText } from '../../store/report.ts';

const readComparable = async (source: string | Comparable, name: string): Promise<Comparable> =>
  typeof source === 'string'
    ? parseComparable(await readReportText(source), source)
    : parseComparable(JSON.stringify(source ?? null), name);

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
