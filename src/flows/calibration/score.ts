import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { VerdictPair } from '../../core/calibration.ts';
import { UsageError } from '../../core/errors.ts';
import { defaultRules } from '../../core/policy.ts';
import type { Session } from '../../core/session.ts';
import { assessJudge, type JudgeAssessment } from '../../grading/calibration/agreement.ts';
import { configPath, loadConfig } from '../../suite/config/config.ts';
import { count } from '../../text/figures.ts';
import { normalizeText, showList } from '../../text/wording.ts';
import { readVerdictTable } from './verdict-table.ts';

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
