import type { Check } from '../../core/case.ts';
import type { CaseContext, CheckProblem, CheckType } from './check.ts';
import { checksNothing, isEmptyValue } from './check.ts';
import { expectedCheck } from './expected.ts';
import { checkTypes, listChecks } from './registry.ts';

const validateValue = async (type: CheckType, config: unknown, exact: boolean, context?: CaseContext) => [
  ...((await type.validate?.(config, exact)) ?? []),
  ...((context && type.validateInCase?.(config, context)) ?? []),
];

export const validateExpected = (expected: unknown, context: CaseContext): Promise<CheckProblem[]> =>
  validateValue(expectedCheck, expected, false, context);

/** What is wrong with an item of `checks` that follows the schema. The files that it names must be loaded first. */
export async function validateCheck(item: Check, context?: CaseContext): Promise<CheckProblem[]> {
  const checks = listChecks(item);
  if (checks.length === 0)
    return [{ message: 'this item names no check', fix: 'add one, such as `contains`, or remove it' }];

  const problems: CheckProblem[] = [];
  if (item.exact && !checks.some(({ type }) => type.usesExact)) {
    const names = Object.keys(checkTypes).filter((name) => checkTypes[name]?.usesExact);
    problems.push({
      message: '`exact` has no effect here',
      fix: `put it in the same item as one of ${names.join(', ')}`,
    });
  }
  for (const { name, type, config } of checks) {
    if (isEmptyValue(config)) problems.push(checksNothing(name, config));
    else problems.push(...(await validateValue(type, config, item.exact === true, context)));
  }
  return problems;
}
