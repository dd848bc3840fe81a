import type { Attempt } from '../../core/attempt.ts';
import { isCounted } from '../../core/attempt.ts';
import type { Mutant } from '../../core/mutation.ts';
import type { Row } from '../../core/report.ts';
import type { Counts } from '../../core/tally.ts';
import { isPassing } from '../../core/tally.ts';
import { count } from '../../text/figures.ts';
import { collectFindings, findTypicalFailure } from '../evidence.ts';
import type { PageData, PageEntry } from './html.ts';

const readBlock = <T>(id: string): T => JSON.parse(document.getElementById(id)?.textContent ?? 'null');

export const { report, timeline, missing } = readBlock<PageData>('data');

export const { findings, reasons, warnings } = collectFindings(report);

export const flagged = new Set(findings.map(({ row }) => row));

/** A case that is a reason for the verdict is not passing, even if most of its attempts passed. */
export const isNotPassing = (row: Row): boolean => flagged.has(row) || (!row.pass && row.change !== 'removed');

const rowIndexes = new Map(report.rows.map(({ id }, index) => [id, index]));

export const findRow = (id: string): Row | undefined => report.rows[rowIndexes.get(id) ?? -1];

export const readEntries = ({ id }: Row): PageEntry[] => readBlock(`entries-${rowIndexes.get(id)}`);

let attachments: Map<string, string> | undefined;

export function readAttachmentUrl(digest: string): string | undefined {
  attachments ??= new Map(readBlock<[string, string][]>('attachments'));
  return attachments.get(digest);
}

/** One version of the agent, with a case's attempts on it. */
export interface Side {
  /** As in the journal: `head`, `base` or `reverted:<file>`. */
  harness: string;
  name: string;
  counts: Counts;
  attempts: Attempt[];
  /** By the attempt's number. */
  entries: Map<number, PageEntry>;
  /** The attempt to show first. */
  typical: Attempt | undefined;
}

export const sideNames = report.sides
  ? { head: `B: ${report.sides.after}`, base: `A: ${report.sides.before}` }
  : { head: report.mode === 'check' ? 'This change' : 'This run', base: 'Base commit' };

const countAttempts = (attempts: Attempt[]): Counts => ({
  passes: attempts.filter(({ outcome }) => outcome === 'pass').length,
  runs: attempts.filter(isCounted).length,
});

/** A row may have only the counts of the base. Its attempts are then in the journal. */
export const countBase = ({ attribution, base_attempts }: Row): Counts | undefined =>
  base_attempts ? countAttempts(base_attempts) : attribution?.base;

function pickTypical(attempts: Attempt[], wantsPass: boolean, attribution?: Row['attribution']): Attempt | undefined {
  const findFirst = (wanted: Attempt['outcome']) => attempts.find(({ outcome }) => outcome === wanted);
  return (
    (wantsPass ? findFirst('pass') : (findTypicalFailure({ attempts, attribution }) ?? findFirst('error'))) ??
    attempts[0]
  );
}

/** Lists the versions that a case ran on. The base is the first of the others. */
export function listSides(row: Row, allEntries: PageEntry[]): { head: Side; others: Side[] } {
  const buildSide = (harness: string, name: string, reported?: Attempt[], known?: Counts): Side => {
    const journalled = allEntries.filter((entry) => entry.harness === harness);
    // `mutate` may make one version several times, and counts its attempts from 1 each time.
    const isRepeated = new Set(journalled.map(({ attempt }) => attempt.number)).size < journalled.length;
    const own =
      isRepeated && !reported
        ? journalled.map((entry, index) => ({ ...entry, attempt: { ...entry.attempt, number: index + 1 } }))
        : journalled;
    const entries = new Map(own.map((entry) => [entry.attempt.number, entry]));
    const attempts = reported ?? own.map(({ attempt }) => attempt).sort((a, b) => a.number - b.number);
    const counts = known ?? countAttempts(attempts);
    const typical =
      harness === 'head'
        ? pickTypical(attempts, row.change === 'fixed', row.attribution)
        : pickTypical(attempts, isPassing(counts));
    return { harness, name, counts, attempts, entries, typical };
  };
  const harnesses = new Set(allEntries.map(({ harness }) => harness));
  const base =
    (countBase(row) || harnesses.has('base')) && buildSide('base', sideNames.base, row.base_attempts, countBase(row));
  const reverted = [...harnesses]
    .filter((harness) => harness !== 'head' && harness !== 'base')
    .map((harness) => buildSide(harness, nameVersion(harness)));
  return { head: buildSide('head', sideNames.head, row.attempts, row), others: base ? [base, ...reverted] : reverted };
}

/** Lists the rules that `mutate` took out of a version. */
export function listRemovedRules(harness: string): Mutant[] {
  const places = `${harness.replace(/^without:/, ', ')}, `;
  return report.mutants?.filter(({ file, line }) => places.includes(`, ${file}:${line}, `)) ?? [];
}

function nameVersion(harness: string): string {
  const [first, ...more] = listRemovedRules(harness);
  if (first && more.length > 0) return `Without ${first.file}:${first.line} and ${count(more.length, 'more rule')}`;
  if (harness === 'copy') return 'A copy with all rules';
  return harness.replace(/^reverted:(.*)/s, 'With $1 reverted').replace(/^without:/, 'Without ');
}
