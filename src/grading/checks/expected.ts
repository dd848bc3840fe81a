import { differences } from '../../text/values.ts';
import type { Evidence, Miss } from './check.ts';
import { equals } from './equals.ts';
import { number } from './number.ts';
import { typedOutput } from './structured-output.ts';

const MOST_DIFFERENCES = 3;

export async function expected(wanted: unknown, evidence: Evidence): Promise<Miss> {
  if (typeof wanted === 'number') return number(wanted, evidence, false);
  if (typeof wanted !== 'object' || wanted === null) return equals(String(wanted), evidence, false);
  const list = Array.isArray(wanted);
  const output = typedOutput(evidence, { list, keys: list ? [] : Object.keys(wanted) });
  return differences(wanted, output).slice(0, MOST_DIFFERENCES).join('; ') || undefined;
}
