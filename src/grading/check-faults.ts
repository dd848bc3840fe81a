import { posix } from 'node:path';
import { messageOf, type Problem } from '../core/errors.ts';
import { compileSchema } from '../text/json-schema.ts';
import { compilePattern } from '../text/pattern.ts';
import { isMapping } from '../text/values.ts';
import { fold, shown } from '../text/wording.ts';
import type { Check } from './checks/schema.ts';
import { FOLDING } from './code-checks.ts';

type Fault = Pick<Problem, 'message' | 'fix'>;

const isEmpty = (value: unknown) => typeof value === 'object' && Object.keys(value ?? {}).length === 0;

/** Checks that could never fail, or never pass. */
function* pointless(check: Check): Generator<Fault> {
  const { exact, ...named } = check;
  if (isEmpty(named)) yield { message: 'this item names no check', fix: 'add one, such as `contains`, or remove it' };
  else if (exact && !FOLDING.some((name) => name in check)) {
    yield { message: '`exact` has no effect here', fix: `put it in the same item as one of ${FOLDING.join(', ')}` };
  }
  const { diff = {}, file } = check;
  const inner = Object.entries<unknown>({ ...diff, ...(isMapping(file) && file) }).filter(([name]) => name !== 'only');
  for (const [name, value] of [...Object.entries<unknown>(named), ...inner]) {
    const blank = (text: unknown) => (exact ? text : fold(String(text))) === '';
    if (isEmpty(value) || (name.endsWith('contains') && [value].flat().some(blank))) {
      yield { message: `\`${name}: ${JSON.stringify(value)}\` checks nothing`, fix: 'give it a value, or remove it' };
    }
    if (name !== 'json_schema' && isMapping(value) && Number(value.min) > Number(value.max)) {
      yield { message: `\`${name}\` has min ${value.min} above max ${value.max}`, fix: 'swap them' };
    }
  }
}

function* fileFaults(file: NonNullable<Check['file']>): Generator<Fault> {
  const { path, exists, contains, not_contains } = typeof file === 'string' ? { path: file } : file;
  if (/^(?:\/|\.\.(?:\/|$))/.test(posix.normalize(path))) {
    yield { message: `the file ${shown(path)} is outside the workspace`, fix: 'give a path relative to the workspace' };
  }
  if (exists === false && (contains ?? not_contains) !== undefined) {
    yield {
      message: `the file ${shown(path)} must not exist, so it has no text to check`,
      fix: 'remove one of the two',
    };
  }
}

/** What is wrong with a check that follows the schema. A `json_schema` file must be read first. */
export async function checkFaults(check: Check): Promise<Fault[]> {
  const faults = [...pointless(check), ...(check.file ? fileFaults(check.file) : [])];
  for (const pattern of [check.regex, check.set?.pattern]) {
    try {
      if (pattern) compilePattern(pattern);
    } catch (error) {
      faults.push({
        message: messageOf(error),
        fix: 'use JavaScript syntax, with a backslash before a literal ( [ + * ?',
      });
    }
  }
  if (isMapping(check.json_schema)) {
    await compileSchema(check.json_schema).catch((error: unknown) =>
      faults.push({
        message: `json_schema: ${messageOf(error)}`,
        fix: 'correct the schema, or name its draft in `$schema`',
      }),
    );
  }
  return faults;
}
