import type { Check } from '../../core/case.ts';
import { collectProblems, type Document, getPart, problemAt } from '../../documents/document.ts';
import { validProperties } from '../../documents/schema/validate.ts';
import type { CaseContext, CheckProblem } from '../../grading/checks/check.ts';
import { listChecks, validateCheck, validateExpected } from '../../grading/checks/registry.ts';
import { normalizePath } from '../../system/files/paths.ts';
import type { CaseReading } from './inputs.ts';
import type { RawCase } from './schema.ts';
import { checkItemSchema } from './schema.ts';

function report(found: CheckProblem[], place: Document, { problems, warnings }: CaseReading): void {
  for (const { message, fix, warning } of found) {
    (warning ? warnings : problems).push(problemAt(place, `\`${place.name}\`: ${message}`, fix));
  }
}

async function readCheck(item: Document, reading: CaseReading, context: CaseContext): Promise<Check> {
  const { fixtures, problems, files } = reading;
  const before = problems.length;
  const { description: _description, why: _why, ...written } = validProperties(checkItemSchema, item, problems);
  const check: Check = written;
  const readSchema = (file: string) => {
    files.push(normalizePath(file));
    return fixtures.schema(normalizePath(file));
  };
  for (const { name, type, config } of listChecks(check)) {
    if (type.load)
      check[name] = await collectProblems(problems, () => type.load?.(config, readSchema), getPart(item, name));
  }
  if (problems.length === before) report(await validateCheck(check, context), item, reading);
  return check;
}

/** Reads a list of checks, with the files that they name. */
export async function readChecks(list: Document, reading: CaseReading, context: CaseContext): Promise<Check[]> {
  const checks: Check[] = [];
  for (const index of Array.isArray(list.value) ? list.value.keys() : []) {
    checks.push(await readCheck(getPart(list, index), reading, context));
  }
  return checks;
}

export async function readExpected(expected: unknown, reading: CaseReading, context: CaseContext): Promise<unknown> {
  if (expected === undefined) return undefined;
  report(await validateExpected(expected, context), getPart(reading.document, 'expected'), reading);
  return expected;
}

/** Returns the statements of an inline `rubric`, or nothing when it names a file. A mistyped path is never a statement. */
export function listStatements(rubric: RawCase['rubric'], { dir, fixtures }: CaseReading): string[] | undefined {
  if (typeof rubric !== 'string') return rubric?.length ? rubric : undefined;
  const path = normalizePath(rubric);
  const namesFile = /^[!-~]+$|^\S+\.(ya?ml|json)$/i.test(rubric) || path.startsWith(`${dir}/`) || fixtures.isFile(path);
  return namesFile ? undefined : [rubric];
}
