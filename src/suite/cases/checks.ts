import type { CodingCli } from '../../agents/coding/cli.ts';
import { findRuleProblems } from '../../agents/coding/coding-type.ts';
import { codingClis, getAgentType } from '../../agents/registry.ts';
import type { AgentDefinition, CaseOptions } from '../../core/agent.ts';
import type { Check } from '../../core/case.ts';
import type { Document } from '../../documents/document.ts';
import { collectProblems, getPart, problemAt } from '../../documents/document.ts';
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

const optionKeys = ['allowed_tools', 'max_turns', 'mocks'] as const;

/** Returns undefined for a case that sets none, so that its fingerprint stays as it was. */
export function readCaseOptions(raw: RawCase): CaseOptions | undefined {
  const given = optionKeys.filter((key) => raw[key] !== undefined);
  return given.length > 0 ? Object.fromEntries(given.map((key) => [key, raw[key]])) : undefined;
}

/** Refuses the keys and checks that only a coding CLI can obey or report on, when the agent is none. */
export function checkCodingKeys(
  raw: RawCase,
  checks: Check[],
  agent: AgentDefinition,
  { document, problems }: CaseReading,
) {
  const { cli } = getAgentType(agent);
  const requireCli = (place: string, key: string, fits: (cli: CodingCli) => boolean = () => true) => {
    if (cli && fits(cli)) return;
    const message = `\`${key}\` does not work with an agent of the type \`${agent.type}\`.`;
    const types = codingClis.filter(fits).map(({ type }) => `\`${type}\``);
    const fix = `Remove it, or give the case a ${types.join(' or ')} agent.`;
    problems.push(problemAt(getPart(document, place), message, fix));
  };
  for (const key of optionKeys) if (raw[key] !== undefined) requireCli(key, key);
  if (cli) problems.push(...findRuleProblems(cli, raw.allowed_tools, document));
  for (const { name, type } of checks.flatMap(listChecks)) {
    if (type.needs === 'coding') requireCli('checks', name);
    if (type.needs === 'hooks') requireCli('checks', name, ({ reportsHooks }) => reportsHooks);
  }
}
