import { checkFaults } from '../grading/check-faults.ts';
import type { CaseReading } from './case-reading.ts';
import { type Document, noting, partOf, problemAt } from './document.ts';
import { tidyPath } from './paths.ts';
import { checkItemSchema } from './schema/case.ts';
import type { Check } from './schema/checks.ts';
import { soundKeys } from './schema/validate.ts';

async function readCheck(item: Document, { fixtures, problems, files }: CaseReading): Promise<Check> {
  const before = problems.length;
  const { description: _description, why: _why, ...check } = soundKeys(checkItemSchema, item, problems);
  if (typeof check.json_schema === 'string') {
    const file = tidyPath(check.json_schema);
    files.push(file);
    check.json_schema = await noting(problems, () => fixtures.schema(file), partOf(item, 'json_schema'));
  }
  if (problems.length > before) return check;
  for (const { message, fix } of await checkFaults(check))
    problems.push(problemAt(item, `\`${item.name}\`: ${message}`, fix));
  return check;
}

export async function readChecks(items: unknown[], reading: CaseReading): Promise<Check[]> {
  const checks: Check[] = [];
  for (const index of items.keys()) checks.push(await readCheck(partOf(reading.document, 'checks', index), reading));
  return checks;
}
