import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { type Label, setLabel, type VerdictPair } from '../../core/calibration.ts';
import { type Problem, UsageError } from '../../core/errors.ts';
import { defaultRules } from '../../core/policy.ts';
import type { Session } from '../../core/session.ts';
import { type Document, problemAt, showJson } from '../../documents/document.ts';
import { parseDocuments } from '../../documents/parse.ts';
import { assessJudge, type JudgeAssessment } from '../../grading/calibration/agreement.ts';
import { buildLabellingGuide } from '../../grading/judge/prompt.ts';
import { labelsPath, writeLabels } from '../../store/labels.ts';
import { configPath, loadConfig } from '../../suite/config/config.ts';
import { readUserFile } from '../../system/files/read.ts';
import { writeFileAtomic } from '../../system/files/write.ts';
import { count } from '../../text/figures.ts';
import { clip } from '../../text/plain-text.ts';
import { isMapping } from '../../text/values.ts';
import { normalizeText, showList, showValue } from '../../text/wording.ts';
import { countLabelled, openSample } from './sample.ts';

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
async function readVerdictTable(path: string, file: string, verdicts: string[]): Promise<VerdictRow[]> {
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

/** A spreadsheet's cell takes at most 32,767 characters. */
const cellCharacters = 32_000;

/** Writes the sample as a sheet with an empty `human` column, and nobody's verdicts. */
export async function exportSample(session: Session, file: string): Promise<void> {
  const path = resolve(session.root, file);
  if (existsSync(path)) {
    throw new UsageError({ file, message: 'The file exists, and may contain labels.', fix: 'Name a new file.' });
  }
  const { current } = await openSample(session);
  const rows = current.map(({ item, testCase }) => {
    const { id, category } = testCase;
    const cells = {
      id: item.id,
      human: '',
      case: id,
      category,
      rubric: buildLabellingGuide(testCase),
      ...item.material,
    };
    return Object.fromEntries(Object.entries(cells).map(([name, text]) => [name, clip(text.trim(), cellCharacters)]));
  });
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const sheet = stringify(rows, { columns, header: true, bom: true, quoted: true, escape_formulas: true });
  await writeFileAtomic(path, sheet);
}

/** Takes one person's labels from a filled-in sheet: all of them, or none if any row has a mistake. */
export async function importLabels(session: Session, file: string, by: string) {
  const { suite, all, current } = await openSample(session);
  const items = new Map(all.map((item) => [item.id, item]));
  const taken = new Map<string, Label>();
  const problems: Problem[] = [];
  for (const { place, text, verdicts } of await readVerdictTable(resolve(session.root, file), file, ['human'])) {
    const [label] = verdicts;
    if (!label) continue;
    const item = items.get(text('id').toLowerCase());
    if (!item) {
      const message = `The id ${showValue(text('id'))} is not in ${labelsPath(suite.dir)}.`;
      problems.push(problemAt(place, message, 'Keep the `id` column as `passbar calibrate export` wrote it.'));
    } else if ((taken.get(item.id) ?? label) !== label) {
      problems.push(problemAt(place, `${item.id} is labelled both pass and fail.`, 'Keep one of its rows.'));
    } else {
      taken.set(item.id, label);
      setLabel(item, by, label);
    }
  }
  if (problems.length > 0) throw new UsageError(problems);
  await writeLabels(suite, all);
  return countLabelled(current, by);
}

/** `Injection` typed in a sheet must still meet the bar of `injection`. The config's spelling wins, then the first. */
function unifySpelling(known: string[]): (typed: string) => string {
  const toKey = (name: string) => normalizeText(name).replace(/[.。]$/, '');
  const spellings = new Map(known.map((name) => [toKey(name), name]));
  return (typed) => {
    const spelling = known.includes(typed) ? typed : (spellings.get(toKey(typed)) ?? typed);
    spellings.set(toKey(typed), spelling);
    return spelling;
  };
}

/** Computes the agreement for any file of `human` and `judge` verdicts, under the suite's rules if there is a suite. */
export async function scoreFile({ root, evals }: Session, file: string): Promise<JudgeAssessment> {
  const rules = existsSync(join(root, configPath(evals))) ? (await loadConfig(root, evals)).rules : defaultRules;
  const toCategory = unifySpelling(Object.keys(rules.bars.categories));
  const pairs: VerdictPair[] = [];
  const blank: number[] = [];
  for (const { place, text, verdicts } of await readVerdictTable(resolve(root, file), file, ['human', 'judge'])) {
    const [human, judge] = verdicts;
    const { line } = place.locate([]);
    const id = text('id') || text('case_id') || `line ${line}`;
    if (human && judge) pairs.push({ id, category: toCategory(text('category') || 'uncategorized'), human, judge });
    else blank.push(line);
  }
  if (pairs.length === 0) {
    throw new UsageError({ file, message: 'No row has both verdicts.', fix: 'Fill in `human` and `judge`.' });
  }
  const leftOut = `Left out: ${count(blank.length, 'row')} with a blank verdict (line ${showList(blank)}).`;
  return assessJudge(pairs, rules, blank.length > 0 ? [leftOut] : []);
}
