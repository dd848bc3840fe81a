import { type Case, needsJudge } from '../../core/case.ts';
import type { Suite } from '../../core/suite.ts';
import { parseJson } from '../../documents/json.ts';
import { validateCheck } from '../../grading/checks/registry.ts';
import { proveSamples } from '../../grading/samples.ts';
import { nothingToGrade, readCases } from '../../suite/cases/cases.ts';
import { applyDefaults } from '../../suite/cases/files.ts';
import { formatYaml, orderCaseKeys } from '../../suite/cases/format.ts';
import { namesFile } from '../../suite/cases/inputs.ts';
import type { RawCase } from '../../suite/cases/schema.ts';
import { findUnknownNames } from '../../suite/harness/names.ts';
import { oneLine } from '../../text/plain-text.ts';
import { isMapping } from '../../text/values.ts';
import { joinFirst } from '../../text/wording.ts';
import { hasSameTemplate } from './agents.ts';
import { type Entry, leaveOut } from './entries.ts';
import type { ImportNote } from './formats/importer.ts';
import type { ReadSource } from './formats/registry.ts';

/** The tag of a case that checks less than its source did. */
export const incompleteTag = 'incomplete';

export const isIncomplete = ({ assertions }: Entry): boolean => assertions.some(({ lost }) => lost);

type Home = Pick<Suite, 'project' | 'config' | 'dir'>;

/** Takes back each assertion whose check `validate` would refuse, and records all that have no counterpart. */
export async function reviewAssertions(entry: Entry, { config }: Home): Promise<void> {
  const context = { prompt: '', timeout: config.timeout };
  for (const assertion of entry.assertions) {
    for (const check of assertion.keys?.checks ?? []) {
      const problem = (await validateCheck(check, context)).find(({ warning }) => !warning);
      if (problem)
        Object.assign(assertion, { keys: undefined, lost: `Its check would be refused: ${problem.message}.` });
    }
    if (assertion.lost) entry.source.note(assertion.place, assertion.lost, true);
  }
}

export function buildCase(entry: Entry, agent: string, { config, dir }: Home): RawCase {
  const { id, keys, place, assertions } = entry;
  const gradings = assertions.flatMap((assertion) => assertion.keys ?? []);
  const join = (key: 'rubric' | 'must_mention' | 'unacceptable') => [
    ...new Set(gradings.flatMap((one) => one[key] ?? [])),
  ];
  // Two assertions may ask for the same call, but a `tool_called` that is written twice asks for two calls.
  const checks = new Map(gradings.map(({ checks: items = [] }) => [JSON.stringify(items), items]));
  const expected = gradings.flatMap((one) => (one.expected === undefined ? [] : [one.expected]));
  const definition = config.agents[agent];
  const hasTemplate = entry.inputs && definition && hasSameTemplate(definition, entry.agent);
  const inputs = Object.entries((hasTemplate ? entry.inputs : keys.inputs) ?? {});
  return orderCaseKeys({
    ...keys,
    id,
    agent,
    prompt: hasTemplate ? undefined : keys.prompt,
    inputs: Object.fromEntries(
      inputs.map(([name, text]) => [name, typeof text === 'string' && namesFile(name, text, dir) ? { text } : text]),
    ),
    expected: expected.length > 1 && expected.every(isMapping) ? Object.assign({}, ...expected) : expected[0],
    checks: [...checks.values()].flat(),
    rubric: join('rubric'),
    must_mention: join('must_mention'),
    unacceptable: join('unacceptable'),
    judge_reads: (['trace', 'actions'] as const).find((reads) => gradings.some((one) => one.judge_reads === reads)),
    tags: [...[keys.tags ?? []].flat(), ...(isIncomplete(entry) ? [incompleteTag] : [])],
    origin: `${place.file}:${place.line}`,
  });
}

/** Reads the cases as `validate` will, and leaves out those that it would refuse or that would guard nothing. */
export async function loadCases(built: Map<Entry, RawCase>, home: Home): Promise<Map<Entry, Case>> {
  const entries = [...built.keys()];
  // Each case stands on a line of its own, so the line of a problem says which case it is about.
  const documents = [...built.values()].map((keys, index) =>
    applyDefaults(parseJson('', JSON.stringify(keys), index + 1), home.config.defaults),
  );
  for (const [entry, { agent: name, inputs }] of built) {
    const agent = `${name}`;
    if (!inputs || home.config.agents[agent]?.prompt || home.config.agents[agent]?.prompt_file) continue;
    const names = Object.keys(inputs).join(', ');
    leaveOut(entry, `The agent has no \`prompt\` template for ${names}. Give it one, or use \`--map prompt=<field>\`.`);
  }
  const { cases, problems } = await readCases(documents, home);
  const getEntry = ({ line = 0 }) => entries[line - 1] as Entry;
  for (const problem of [...problems, ...findUnknownNames({ ...home, cases })]) {
    const entry = getEntry(problem);
    if (entry.status) continue;
    const { rubric, must_mention, unacceptable } = built.get(entry) ?? {};
    if (!home.config.judge && (rubric ?? must_mention ?? unacceptable)) {
      leaveOut(entry, 'It needs a judge. Add a `judge` to passbar.yaml, and import again.');
    } else if (problem.message !== nothingToGrade) leaveOut(entry, problem.message);
    else
      leaveOut(entry, isIncomplete(entry) ? 'None of its assertions came across.' : 'It has nothing to grade it by.');
  }
  const partial = cases.filter((testCase) => isIncomplete(getEntry(testCase.source)) && !needsJudge(testCase));
  for (const warning of (await proveSamples(partial)).warnings) {
    leaveOut(getEntry(warning), 'An empty answer would pass the assertions that came across.');
  }
  return new Map(cases.map((testCase) => [getEntry(testCase.source), testCase]));
}

/** Lists each message once, with its places below it. */
function describeNotes(notes: ImportNote[], maxPlaces: number): string[] {
  const places = new Map<string, Set<string>>();
  for (const { message, file, line } of notes)
    places.set(message, (places.get(message) ?? new Set()).add(`${file}:${line}`));
  return [...places].flatMap(([message, all]) => {
    return [`  ${oneLine(message)}`, `    ${oneLine(joinFirst([...all], maxPlaces))}`];
  });
}

/** Returns one section for what was lost, with up to `maxPlaces` for each reason, and one for what differs. */
export function describeChanges(notes: ImportNote[], maxPlaces: number): string[] {
  return [
    [
      'Not imported:',
      ...describeNotes(
        notes.filter(({ lost }) => lost),
        maxPlaces,
      ),
    ],
    [
      'Imported with a difference:',
      ...describeNotes(
        notes.filter(({ lost }) => !lost),
        5,
      ),
    ],
  ].flatMap((lines) => (lines.length > 1 ? lines.join('\n') : []));
}

const toComment = (text: string) => `${text.replace(/^/gm, '# ').replace(/ +$/gm, '')}\n`;

function formatEntry(entry: Entry, keys: RawCase): string {
  const lost = entry.assertions.flatMap(({ place, label, lost: reason }) =>
    reason
      ? toComment(`${oneLine(`Not imported from ${place.file}:${place.line}: ${label}`)}\n  ${oneLine(reason)}`)
      : [],
  );
  return lost.join('') + formatYaml([keys]);
}

/** Nobody reads more cases than this, and JSONL loads much faster than YAML. */
const maxYamlCases = 2000;

/** A character may take three bytes, and a case file may have 32 MB. */
const maxCharacters = 8_000_000;

/** Returns the endings and texts of a source's files. There is one file, unless the source is very large. */
export function formatCaseFiles({ source, format }: ReadSource, cases: [Entry, RawCase][]): [string, string][] {
  const isYaml = cases.length <= maxYamlCases || cases.some(([entry]) => isIncomplete(entry));
  const head = [
    oneLine(`Imported from ${source.path} (${format}).`),
    ...describeChanges(source.notes, Number.POSITIVE_INFINITY),
  ].join('\n\n');
  const texts = [isYaml ? toComment(head) : ''];
  for (const [entry, keys] of cases) {
    const text = isYaml ? `\n${formatEntry(entry, keys)}` : `${JSON.stringify(keys)}\n`;
    texts.push((texts.at(-1) ?? '').length + text.length > maxCharacters ? text : texts.pop() + text);
  }
  if (isYaml) return texts.map((text) => ['.yaml', text]);
  // JSONL has no comments, so the notes get a file of their own.
  return [...texts.map((text): [string, string] => ['.jsonl', text]), ['.txt', `${head}\n`]];
}
