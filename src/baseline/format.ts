import { join, posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import Type, { type TSchema } from 'typebox';
import type { Baseline, BaselineCounts } from '../core/baseline.ts';
import { UsageError } from '../core/errors.ts';
import type { Rules, StoredPolicy } from '../core/policy.ts';
import { fillPolicyDefaults, omitUnusedRules } from '../core/policy.ts';
import { getPart, problemAt } from '../documents/document.ts';
import { parseDocument } from '../documents/parse.ts';
import { validateDocument } from '../documents/schema/validate.ts';
import {
  approvalKeys,
  attemptSpend,
  boolean,
  mapOf,
  nullable,
  number,
  oneOf,
  string,
  strings,
  versionKeys,
} from '../store/fields.ts';
import type { StoredFormat } from '../store/format.ts';
import { defineFormat, refuseNewerFormat } from '../store/format.ts';
import { readText } from '../system/files/read.ts';
import { writeFileAtomic } from '../system/files/write.ts';
import { applyUpdates, formatUpdate, updatePrefix } from './updates.ts';

const share = Type.Number({ minimum: 0, maximum: 1 });
const atLeast = (minimum: number) => Type.Integer({ minimum, maximum: 1_000_000 });
const countKeys = { passes: atLeast(0), runs: atLeast(0), errors: atLeast(0) };

/** A new rule must be listed here, so that its stored value is validated. */
const ruleKeys = {
  preset: oneOf('cheap', 'standard', 'thorough'),
  runs: atLeast(1),
  baseline_runs: atLeast(1),
  confirm: atLeast(0),
  bars: Type.Object({ overall: Type.Optional(share), default: Type.Optional(share), categories: mapOf(share) }),
  limits: mapOf(number),
  pr: oneOf('affected', 'impacted', 'smoke'),
  on_unresolved: oneOf('warn', 'fail'),
  on_drift: oneOf('fail', 'warn'),
  approvers: strings,
  calibration: Type.Object({ required: boolean, agreement: share, false_passes: atLeast(0) }),
  is_default: Type.Partial(Type.Object({ runs: boolean, confirm: boolean })),
} satisfies Record<keyof Rules, TSchema>;

const headerKeys = {
  format: Type.Literal(1),
  recorded: string,
  scripted: boolean,
  ...versionKeys,
  overall: string,
  by_category: mapOf(string),
  per_attempt: attemptSpend,
};

const policySchema = Type.Object({
  ...Type.Partial(Type.Object(ruleKeys)).properties,
  agents: mapOf(Type.Object({ type: string, harness: strings })),
  judge: nullable(Type.Object({ name: string, fingerprint: string })),
  user: Type.Optional(Type.Object({ name: string, fingerprint: string })),
});

const caseSchema = Type.Object({
  ...countKeys,
  category: string,
  fingerprint: string,
  smoke: Type.Optional(Type.Unsafe<true>(boolean)),
  covers: Type.Optional(strings),
  used: Type.Optional(strings),
  spend: Type.Optional(attemptSpend),
});

const countsSchema = Type.Object(countKeys);
const approvalsSchema = Type.Array(Type.Object(approvalKeys));

const baselineSchema = Type.Object({
  ...headerKeys,
  policy: policySchema,
  cases: mapOf(caseSchema),
  holdouts: mapOf(countsSchema),
  approvals: approvalsSchema,
});

const changedLines = <T extends TSchema>(line: T) => mapOf(Type.Partial(Type.Object({ before: line, after: line })));

const updateSchema = Type.Object({
  at: string,
  header: Type.Optional(Type.Object(headerKeys)),
  policy: Type.Partial(policySchema),
  cases: changedLines(caseSchema),
  holdouts: changedLines(countsSchema),
  approvals: approvalsSchema,
});

const baselineFormat: StoredFormat<Omit<Baseline, 'policy'> & { policy: StoredPolicy }> = defineFormat({
  name: 'baseline',
  version: 1,
  fix: 'Restore the line.',
  schema: baselineSchema,
});

export const baselinePath = (dir: string): string => posix.join(dir, 'baseline.json');

/** People merge and edit this file by hand, so it is read like their other files, and every error is listed. */
export function parseBaseline(text: string, file: string): Baseline {
  const conflict = text.split('\n').findIndex((line) => line.startsWith('<<<<<<< '));
  if (conflict >= 0) {
    const fix = 'Run `passbar baseline --resolve`.';
    throw new UsageError({ file, line: conflict + 1, message: 'The baseline has a merge conflict.', fix });
  }
  const document = parseDocument(file, text);
  refuseNewerFormat(baselineFormat, document);
  const stored = { ...validateDocument(baselineSchema, document) };
  const updateKeys = Object.keys(stored).filter((key) => key.startsWith(updatePrefix));
  const updates = updateKeys.map((key) => validateDocument(updateSchema, getPart(document, key)));
  for (const key of updateKeys) Reflect.deleteProperty(stored, key);
  const baseline = applyUpdates(stored, updates);
  const impossible = (['cases', 'holdouts'] as const).flatMap((key) =>
    Object.entries(baseline[key])
      .filter(([, { passes, runs, errors }]) => passes > runs || runs + errors === 0)
      .map(([id]) =>
        problemAt(getPart(document, key, id), `${id} has more passes than runs, or no attempt.`, baselineFormat.fix),
      ),
  );
  if (impossible.length > 0) throw new UsageError(impossible);
  const [cases, holdouts] = [withErrorsInRuns(baseline.cases, 1), withErrorsInRuns(baseline.holdouts, 1)];
  return { ...baseline, policy: fillPolicyDefaults(baseline.policy), cases, holdouts };
}

/** The file's `runs` are the graded attempts, and the gate's include the errors. `sign` adds them, or takes them out. */
const withErrorsInRuns = <T extends BaselineCounts>(lines: Record<string, T>, sign: 1 | -1): Record<string, T> =>
  Object.fromEntries(
    Object.entries(lines).map(([id, line]) => [
      id,
      { ...line, runs: Math.max(line.passes, line.runs + sign * line.errors) },
    ]),
  );

export async function readBaseline(root: string, dir: string): Promise<Baseline | undefined> {
  const text = await readText(join(root, baselinePath(dir)));
  return text === undefined ? undefined : parseBaseline(text, baselinePath(dir));
}

/** Writes one case on each line, sorted by id, so that git can merge two branches that each add a case. */
export function formatBaseline({ cases, holdouts, approvals, ...header }: Baseline): string {
  const block = (open: string, lines: string[], close: string, indent = '  ') =>
    lines.length > 0
      ? `${open}\n${lines.map((line) => `${indent}  ${line}`).join(',\n')}\n${indent}${close}`
      : open + close;
  const inline = (value: unknown) => JSON.stringify(value, null, 1).replace(/\n */g, ' ');
  const byId = (entries: Record<string, unknown>) =>
    block(
      '{',
      Object.keys(entries)
        .sort()
        .map((id) => `${JSON.stringify(id)}: ${inline(entries[id])}`),
      '}',
    );
  const approvalLines = approvals.map(
    ({ accepted, ...approval }) =>
      `${inline(approval).slice(0, -2)}, "accepted": ${block('[', accepted.map(inline), ']', '    ')} }`,
  );
  return `${JSON.stringify({ ...header, policy: omitUnusedRules(header.policy) }, null, 2).slice(0, -2)},
  "cases": ${byId(withErrorsInRuns(cases, -1))},
  "holdouts": ${byId(withErrorsInRuns(holdouts, -1))},
  "approvals": ${block('[', approvalLines, ']')}
}
`;
}

export const writeBaseline = (root: string, dir: string, baseline: Baseline): Promise<void> =>
  writeFileAtomic(join(root, baselinePath(dir)), formatBaseline(baseline));

/** Lists the ways to turn the file's text into `after` by adding an update to it, one for each place that it can go. */
export function* formatAsUpdate(text: string, after: Baseline, at: string): Generator<string> {
  const normalize = (source: string) => JSON.parse(formatBaseline(parseBaseline(source, 'baseline.json')));
  const wanted = normalize(formatBaseline(after));
  const update = formatUpdate(normalize(text), wanted, at);
  for (const { index } of [...text.matchAll(/^ {2}"/gm)].reverse()) {
    const candidate = text.slice(0, index) + update + text.slice(index);
    // An update cannot express everything, such as a policy key that was removed.
    if (isDeepStrictEqual(normalize(candidate), wanted)) yield candidate;
  }
}
