import type { Label } from '../../core/calibration.ts';
import { type Problem, UsageError } from '../../core/errors.ts';
import { type Document, problemAt, showJson } from '../../documents/document.ts';
import { parseDocuments } from '../../documents/parse.ts';
import { readUserFile } from '../../system/files/read.ts';
import { isMapping } from '../../text/values.ts';
import { normalizeText } from '../../text/wording.ts';

const spellings: [Label, RegExp][] = [
  ['pass', /^(p|pass(ed|es)?|y|yes|true|1|1[.,]0+|ok|[✓✔✅]|通过|通過|合格|是)[.!。]?$/u],
  ['fail', /^(f|fail(ed|s)?|n|no|false|0|0[.,]0+|[✗✘❌]|[不未]通[过過]|不合格|失[败敗]|否)[.!。]?$/u],
];

/** Pass or fail, as people type them. */
export const parseLabel = (typed: string): Label | undefined =>
  spellings.find(([, pattern]) => pattern.test(normalizeText(typed)))?.[0];

export interface VerdictRow {
  place: Document;
  /** A cell's text; empty when it is blank. */
  text(column: string): string;
  /** Undefined when the cell is blank. */
  verdicts: (Label | undefined)[];
}

/** The rows of a table or JSONL file, with the `verdicts` columns read as pass or fail. */
export async function readVerdictTable(path: string, file: string, verdicts: string[]): Promise<VerdictRow[]> {
  const documents = await parseDocuments(file, readUserFile(path, file), [...verdicts, 'id', 'category']);
  const problems: Problem[] = [];
  const rows = documents.map((place) => {
    if (!isMapping(place.value)) {
      problems.push(problemAt(place, `${showJson(place.value)} is not a row.`, 'Give each row as a JSON object.'));
    }
    const cells = new Map(Object.entries(place.value ?? {}).map(([name, value]) => [normalizeText(name), value]));
    const text = (column: string) => String(cells.get(column) ?? '').trim();
    const verdictIn = (column: string) => {
      const label = parseLabel(text(column));
      if (!label && text(column)) {
        const fix = 'Write pass or fail, or leave it blank.';
        problems.push(problemAt(place, `\`${column}\` is ${showJson(cells.get(column))}.`, fix));
      }
      return label;
    };
    return { place, text, verdicts: verdicts.map(verdictIn) };
  });
  for (const column of verdicts.filter((name) => !rows.some(({ text }) => text(name)))) {
    problems.push({
      file,
      message: `No row has a \`${column}\` value.`,
      fix: 'Give that column pass or fail in each row.',
    });
  }
  if (problems.length > 0) throw new UsageError(problems);
  return rows;
}
