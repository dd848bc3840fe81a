import { posix } from 'node:path';
import { readBaseline } from '../../baseline/format.ts';
import type { Case } from '../../core/case.ts';
import { UsageError } from '../../core/errors.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import { showJson } from '../../documents/document.ts';
import { parseDocument } from '../../documents/parse.ts';
import { proveSamples } from '../../grading/samples.ts';
import { createRedactor } from '../../runner/redact.ts';
import { nothingToGrade, readCases } from '../../suite/cases/cases.ts';
import { applyDefaults } from '../../suite/cases/files.ts';
import { formatYaml, orderCaseKeys } from '../../suite/cases/format.ts';
import type { RawCase } from '../../suite/cases/schema.ts';
import { loadGrowingSuite } from '../../suite/load.ts';
import { findFreePath, resolveInProject } from '../../system/files/paths.ts';
import { writeFileAtomic } from '../../system/files/write.ts';
import { findFreeName, slugify } from '../../text/names.ts';
import { decodeReadings, encodeReadings } from '../../text/values.ts';
import { baselineCommand } from '../baseline/recorded.ts';
import { draftCase } from './draft.ts';
import type { CaseAddOptions, CaseDraft } from './sources.ts';

interface WrittenCase {
  /** The case's file, then its fixtures. */
  files: string[];
  text: string;
  notes: string[];
  /** The command that adds the case to the baseline. */
  next: string;
}

function chooseId({ cases }: Suite, wanted: string | undefined, title: string): string {
  const withId = (id: string) => cases.find((testCase) => [testCase.id, testCase.sharedId].includes(id.trim()));
  if (wanted === undefined) return findFreeName(slugify(title), (id) => withId(id) !== undefined);
  const other = withId(wanted);
  if (other)
    throw new UsageError({ ...other.source, message: `The id ${showJson(wanted)} is taken.`, fix: 'Choose another.' });
  return wanted.trim();
}

type Input = NonNullable<RawCase['prompt']>;

const formatCase = (keys: RawCase, { prompt, input_diff, ...inputs }: Record<string, Input>): string =>
  formatYaml(orderCaseKeys({ ...keys, prompt, input_diff, inputs }));

/** Reads the draft as the loader will, before anything is written. */
async function validateDraft(suite: Suite, { keys, inputs }: CaseDraft): Promise<{ testCase: Case; notes: string[] }> {
  const inline = Object.fromEntries(Object.entries(inputs).map(([name, text]) => [name, { text }]));
  const document = applyDefaults(parseDocument('', formatCase(keys, inline)), suite.config.defaults);
  const { cases, problems, warnings } = await readCases([document], suite);
  if (cases[0]) return { testCase: cases[0], notes: warnings.map(({ message, fix }) => `${message} ${fix}`) };
  const flags = 'Add --expected, --contains, --not-contains, --check, --must-mention, --unacceptable or --rubric.';
  throw new UsageError(
    problems.map((problem) => (problem.message === nothingToGrade ? { ...problem, fix: flags } : problem)),
  );
}

/** Writes a case and its fixtures, or nothing. No file is overwritten. */
export async function writeCase(session: Session, options: CaseAddOptions): Promise<WrittenCase> {
  const { root, evals, env } = session;
  const suite = await loadGrowingSuite(root, evals);
  const scripted = (await readBaseline(root, suite.dir))?.scripted ?? session.scripted;
  const redact = createRedactor(env, suite.config);
  const draft = decodeReadings(redact(encodeReadings(await draftCase(session, suite, options))));
  const id = chooseId(suite, options.id, draft.title);
  const keys = { ...draft.keys, id };
  const { testCase, notes } = await validateDraft(suite, { ...draft, keys });

  if (draft.answer !== undefined) {
    const proof = await proveSamples([{ ...testCase, samples: { good: [], bad: [draft.answer] } }]);
    if (proof.problems.length === 0) keys.samples = { bad: [draft.answer] };
    else notes.push('No check on the answer rejects the one that was given, so it is not kept as a bad sample.');
  }
  if (suite.cases.some(({ fingerprint }) => fingerprint === testCase.fingerprint)) {
    notes.push('Another case asks and checks exactly the same. Edit this one, or that behaviour counts twice.');
  }

  const fixtures = new Map<string, string>();
  const freePath = (...parts: string[]) => findFreePath(root, posix.join(suite.dir, ...parts), [...fixtures.keys()]);
  const inputs = Object.entries(draft.inputs).map(([name, text]): [string, Input] => {
    if (name === 'prompt' && text.length < 2000) return [name, text];
    if (name !== 'input_diff' && text.length < 200) return [name, /[/\\]/.test(text) ? { text } : text];
    const file = freePath('fixtures', slugify(id) + (name === 'input_diff' ? '.diff' : `-${slugify(name)}.txt`));
    fixtures.set(file, text);
    return [name, name === 'input_diff' ? file : { file }];
  });
  const file = freePath('cases', `${slugify(id)}.yaml`);
  const text = formatCase(keys, Object.fromEntries(inputs));
  for (const [path, content] of [...fixtures, [file, text] as const])
    await writeFileAtomic(resolveInProject(root, path), content);
  return {
    files: [file, ...fixtures.keys()],
    text,
    notes: [...notes, ...(draft.notes ?? [])],
    next: baselineCommand({ ...session, scripted }, '--new'),
  };
}
