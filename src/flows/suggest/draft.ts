// A draft is written by a model, which has read text that anyone may have put into the harness. So a draft is data: only the
// keys and checks listed here are taken, and none of them runs a command, loads code or names a file.

import type { Case } from '../../core/case.ts';
import type { Suite } from '../../core/suite.ts';
import { parseDocument } from '../../documents/parse.ts';
import { proveSamples } from '../../grading/samples.ts';
import { readCases } from '../../suite/cases/cases.ts';
import { applyDefaults } from '../../suite/cases/files.ts';
import { formatYaml, orderCaseKeys } from '../../suite/cases/format.ts';
import type { RawCase } from '../../suite/cases/schema.ts';
import { isMapping, isTooDeep } from '../../text/values.ts';
import { showValue } from '../../text/wording.ts';

export const draftChecks = [
  'contains',
  'contains_any',
  'not_contains',
  'equals',
  'regex',
  'not_regex',
  'number',
  'set',
  'tool_called',
  'tool_not_called',
  'tool_order',
  'tool_calls',
  'tool_errors',
  'skill_used',
  'skill_not_used',
  'delegated_to',
  'hook_blocked',
  'command_ran',
  'command_not_ran',
];

class Refused extends Error {}

type Read = (value: unknown, name: string) => unknown;

const asItIs: Read = (value) => value;

const readText: Read = (value, name) => {
  if (typeof value !== 'string') throw new Refused(`Its ${showValue(name)} is not plain text.`);
  return value;
};

/** As plain text, an input could be taken for the path of a file. */
const readInput: Read = (value, name) => ({ text: readText(value, name) });

const listOf =
  (read: Read): Read =>
  (value, name) =>
    [value].flat().map((item) => read(item, name));

const mapping =
  (findReader: (key: string) => Read | undefined): Read =>
  (value, name) => {
    if (!isMapping(value)) throw new Refused(`Its ${showValue(name)} is not an object.`);
    const entries = Object.entries(value).filter(([, part]) => part !== null);
    return Object.fromEntries(
      entries.map(([key, part]) => {
        const read = findReader(key);
        if (!read) throw new Refused(`A draft may not have ${showValue(key)}.`);
        return [key, read(part, key)];
      }),
    );
  };

const only = (readers: Record<string, Read>) =>
  mapping((key) => (Object.hasOwn(readers, key) ? readers[key] : undefined));

const readChecks = listOf(only(Object.fromEntries([...draftChecks, 'exact'].map((name) => [name, asItIs]))));
const readTurn = only({ prompt: readText, checks: readChecks });

const readDraft = only({
  id: readText,
  description: readText,
  prompt: readText,
  input_diff: readInput,
  inputs: mapping(() => readInput),
  messages: listOf(only({ role: readText, text: readText })),
  prompt_checks: readChecks,
  turns: listOf((turn, name) => (typeof turn === 'string' ? turn : readTurn(turn, name))),
  expected: asItIs,
  checks: readChecks,
  must_mention: listOf(readText),
  unacceptable: listOf(readText),
});

/** A draft that is a valid case. `notes` are what `validate` would warn of. */
export interface ValidDraft {
  keys: RawCase;
  testCase: Case;
  notes: string[];
}

/** Reads a draft as the loader will read it from the file. Returns a sentence if it cannot be used. */
export async function validateDraft(
  suite: Suite,
  draft: unknown,
  own: { id: string; agent: string },
): Promise<ValidDraft | string> {
  let keys: RawCase;
  try {
    if (isTooDeep(draft)) throw new Refused('It is nested too deeply.');
    keys = orderCaseKeys({ ...(readDraft(draft, 'case') as RawCase), ...own });
  } catch (error) {
    if (error instanceof Refused) return error.message;
    throw error;
  }
  const document = applyDefaults(parseDocument('', formatYaml(keys)), suite.config.defaults);
  const { cases, problems, warnings } = await readCases([document], suite);
  const [testCase] = cases;
  if (!testCase) return `It is not a valid case: ${problems[0]?.message}`;
  const twin = suite.cases.find(({ fingerprint }) => fingerprint === testCase.fingerprint);
  if (twin) return `It is the same as the case ${twin.id}.`;
  const notes = [...warnings, ...(await proveSamples([testCase])).warnings].map(({ message }) => message);
  return { keys, testCase, notes };
}
