import { type Case, listCheckItems } from '../../core/case.ts';
import type { Problem } from '../../core/errors.ts';
import type { ProjectFiles } from '../../core/harness.ts';
import type { Config } from '../../core/suite.ts';
import { getTimeout } from '../../core/suite.ts';
import { findCutTexts } from '../../documents/cut-text.ts';
import { collectProblems, type Document, getPart, problemAt, showJson } from '../../documents/document.ts';
import { validProperties } from '../../documents/schema/validate.ts';
import { digest } from '../../system/files/digest.ts';
import { normalizePath } from '../../system/files/paths.ts';
import { suggest } from '../../text/names.ts';
import { isMapping } from '../../text/values.ts';
import { withPromptFile } from '../config/prompt-file.ts';
import { fingerprintCase } from '../fingerprints.ts';
import { checkCodingKeys, listStatements, readCaseOptions, readChecks, readExpected } from './checks.ts';
import { checkAbilities, readCaseConversation } from './conversation.ts';
import { splitByAgent } from './files.ts';
import { expandVerifier, openFixtures, type WrittenVerifier } from './fixtures.ts';
import { type CaseReading, checkPrompt, readInputs } from './inputs.ts';
import { buildPrompt } from './prompt.ts';
import { caseSchema, type RawCase } from './schema.ts';

export const nothingToGrade = 'The case has nothing to grade it by.';

const toList = <T>(value: T | T[] | undefined): T[] =>
  Array.isArray(value) ? value : value === undefined ? [] : [value];

const toAnswers = (samples: unknown) =>
  toList(samples).map((answer) => (typeof answer === 'string' ? answer : JSON.stringify(answer)));

function readId({ id, case_id }: RawCase, { document, problems }: CaseReading): string {
  if (id && case_id && id !== case_id) {
    problems.push(
      problemAt(
        getPart(document, 'case_id'),
        `\`id\` is ${showJson(id)} but \`case_id\` is ${showJson(case_id)}.`,
        'They are the same key: keep one.',
      ),
    );
  }
  return (id ?? case_id ?? '').trim();
}

function readAgentName(raw: RawCase, config: Config, { document, problems }: CaseReading): string | undefined {
  const [agent] = toList(raw.agent);
  const names = Object.keys(config.agents);
  if (names.length === 0) return undefined;
  if (agent ? names.includes(agent) : names.length === 1) return agent ?? names[0];
  const place = getPart(document, 'agent');
  if (agent) problems.push(problemAt(place, `Unknown agent ${showJson(agent)}.`, suggest(agent, names)));
  else if (place.value === undefined || raw.agent)
    problems.push(
      problemAt(place, 'The case does not say which agent it is for.', `Add \`agent\`, one of: ${names.join(', ')}.`),
    );
  return undefined;
}

function readQuarantine({ quarantine }: RawCase, { document, problems }: CaseReading): Case['quarantine'] {
  if (!quarantine) return undefined;
  const { until } = quarantine;
  // Writing the date again finds both another format and a day that the month does not have.
  if (new Date(until).toJSON()?.slice(0, 10) !== until || !/^\d{4}-/.test(until)) {
    const place = getPart(document, 'quarantine', 'until');
    problems.push(problemAt(place, `${showJson(until)} is not a date.`, 'Write it as year-month-day: 2027-03-01.'));
  }
  return quarantine;
}

function checkGrading(
  raw: RawCase,
  config: Config | undefined,
  wellFormed: boolean,
  { document, problems }: CaseReading,
) {
  const judged = (['rubric', 'must_mention', 'unacceptable'] as const).filter((key) => raw[key]?.length);
  for (const key of config && !config.judge ? judged : []) {
    problems.push(
      problemAt(
        getPart(document, key),
        `\`${key}\` is graded by meaning, and the config has no \`judge\`.`,
        'Add a `judge` to passbar.yaml, or match literal text with `contains` or `not_contains` under `checks`.',
      ),
    );
  }
  const turnChecks = raw.turns?.map((turn) => (typeof turn === 'string' ? [] : turn.checks)) ?? [];
  const hasChecks = [raw.checks, raw.prompt_checks, ...turnChecks].some((checks) => checks?.length);
  if (wellFormed && judged.length === 0 && raw.expected === undefined && !hasChecks && !raw.verify) {
    problems.push(
      problemAt(
        document,
        nothingToGrade,
        'Add `expected`, `checks`, `verify`, `rubric`, `must_mention` or `unacceptable`.',
      ),
    );
  }
}

async function readVerifier(written: WrittenVerifier, { document, fixtures, problems }: CaseReading) {
  const { module, ...options } = expandVerifier(written);
  const place = getPart(document, 'verify');
  const code = await collectProblems(problems, () => fixtures.verifier(module), place);
  const data = [];
  for (const item of options.files ?? []) {
    data.push(await collectProblems(problems, () => fixtures.verifierData(item), getPart(place, 'files')));
  }
  return {
    module,
    options: Object.keys(options).length > 0 ? options : undefined,
    files: [code, ...data].flatMap((each) => each?.files ?? []),
    fingerprint: code?.fingerprint,
    data: data.length > 0 ? digest(data.map((each) => each?.fingerprint).sort()) : undefined,
  };
}

/** The case is valid only if nothing was added to the reading's problems. */
async function readCase(reading: CaseReading, config: Config | undefined): Promise<Case> {
  const { document, fixtures, problems } = reading;
  const raw: RawCase = validProperties(caseSchema, document, problems);
  problems.push(...findCutTexts(document));
  // What seems to be missing from a case with a mistyped key is most likely under that key.
  const wellFormed = problems.length === 0;
  const id = readId(raw, reading);
  if (!id && wellFormed) problems.push(problemAt(document, 'The case has no `id`.', 'Add one that no other case has.'));
  const inputs = await readInputs(raw, reading);
  const agent = config && readAgentName(raw, config, reading);
  const written = agent !== undefined && config?.agents[agent];
  const definition = written && withPromptFile(fixtures.root, written);
  if (definition && wellFormed) checkPrompt(agent, definition, inputs, reading);
  checkGrading(raw, config, wellFormed, reading);

  const open = <T>(key: 'workspace' | 'rubric', read: (path: string) => Promise<T>) => {
    const path = raw[key];
    return typeof path === 'string'
      ? collectProblems(problems, () => read(normalizePath(path)), getPart(document, key))
      : undefined;
  };
  const workspace = await open('workspace', fixtures.workspace);
  const verifier = raw.verify === undefined ? undefined : await readVerifier(raw.verify, reading);
  const statements = listStatements(raw.rubric, reading);
  const rubric = statements ? undefined : await open('rubric', fixtures.rubric);
  const context = {
    prompt: definition ? buildPrompt(definition, { inputs }) : '',
    timeout: definition && config ? getTimeout(config, definition) : undefined,
  };
  const conversation = await readCaseConversation(raw, config, reading, context);
  // Each turn has the whole time-out, and the case's own checks read all turns together.
  const mostTurns = Math.max(1 + (conversation.turns?.length ?? 0), conversation.user?.maxTurns ?? 1);
  const wholeCase = { ...context, timeout: context.timeout && context.timeout * mostTurns };
  const isShared = Array.isArray(raw.agent) && raw.agent.length > 0 && id !== '';
  const testCase = {
    id: isShared ? `${id}@${raw.agent?.[0]}` : id,
    sharedId: isShared ? id : undefined,
    category: raw.category?.trim().normalize() || 'uncategorized',
    agent: agent ?? '',
    inputs,
    ...conversation,
    expected: await readExpected(raw.expected, reading, context),
    checks: await readChecks(getPart(document, 'checks'), reading, wholeCase),
    mustMention: toList(raw.must_mention),
    unacceptable: toList(raw.unacceptable),
    judgeReads: raw.judge_reads === 'diff' ? 'actions' : (raw.judge_reads ?? 'answer'),
    workspace: workspace?.absolute,
    setup: raw.setup,
    options: readCaseOptions(raw),
    verify: verifier?.module,
    verifyOptions: verifier?.options,
    rubric,
    statements,
    samples: { good: toAnswers(raw.samples?.good), bad: toAnswers(raw.samples?.bad) },
    smoke: raw.smoke ?? false,
    covers: toList(raw.covers),
    quarantine: readQuarantine(raw, reading),
    tags: toList(raw.tags),
    difficulty: raw.difficulty,
    origin: raw.origin,
    source: { file: document.file, line: document.locate([]).line },
    files: [...new Set(reading.files.concat(workspace?.files ?? [], verifier?.files ?? [], rubric?.file ?? []))],
  } satisfies Omit<Case, 'fingerprint' | 'contents'>;
  if (definition) checkAbilities(testCase, definition, reading);
  if (definition) checkCodingKeys(raw, listCheckItems(testCase), definition, reading);
  const contents = { workspace: workspace?.fingerprint, verifier: verifier?.fingerprint, verifierData: verifier?.data };
  // With a spread, Node 20 would give each case a hidden class of its own, which slows all code that reads a case.
  return Object.assign(testCase, { contents, fingerprint: fingerprintCase(testCase, contents) });
}

/** Exports from tables write a missing value as null. */
const withoutNulls = (value: unknown) =>
  isMapping(value) && Object.values(value).includes(null)
    ? Object.fromEntries(Object.entries(value).filter(([, part]) => part !== null))
    : value;

interface CaseHome {
  project: ProjectFiles;
  /** With no config, as when it does not parse, the cases are checked as far as they can be. */
  config?: Config;
}

/** Turns raw cases into cases, reading the files that they name. A case with a problem is left out. */
export async function readCases(documents: Document[], { project, config }: CaseHome) {
  const fixtures = openFixtures(project);
  const cases: Case[] = [];
  const problems: Problem[] = [];
  const warnings: Problem[] = [];
  const firstWithId = new Map<string, Case['source']>();
  for (const raw of documents.flatMap(splitByAgent)) {
    const document = { ...raw, value: withoutNulls(raw.value) };
    const reading: CaseReading = { document, dir: project.suiteDir, fixtures, problems: [], warnings, files: [] };
    const testCase = await readCase(reading, config);
    // `x` with `agent: a` is `x@a` under another name.
    const ids = [testCase.id, ...(testCase.sharedId ? [] : [`${testCase.id}@${testCase.agent}`])];
    const first = ids.map((id) => firstWithId.get(id)).find(Boolean);
    if (first) {
      reading.problems.push(
        problemAt(
          document,
          `Duplicate id ${showJson(testCase.id)}: it is also used at ${first.file}:${first.line}.`,
          'Give each case its own id.',
        ),
      );
    } else if (testCase.id) for (const id of ids) firstWithId.set(id, testCase.source);
    if (reading.problems.length === 0) cases.push(testCase);
    for (const problem of reading.problems) problems.push(problem);
  }
  return { cases, problems, warnings };
}
