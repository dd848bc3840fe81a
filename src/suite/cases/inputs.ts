import type { AgentDefinition } from '../../core/agent.ts';
import type { Problem } from '../../core/errors.ts';
import { collectProblems, type Document, getPart, problemAt, showJson } from '../../documents/document.ts';
import { normalizePath } from '../../system/files/paths.ts';
import type { Fixtures } from './fixtures.ts';
import { buildPrompt, findPromptGaps } from './prompt.ts';
import type { RawCase } from './schema.ts';

/** One case while it is being read. */
export interface CaseReading {
  document: Document;
  /** The suite's folder. */
  dir: string;
  fixtures: Fixtures;
  problems: Problem[];
  warnings: Problem[];
  /** The files that the case has been found to read. */
  files: string[];
}

type Input = NonNullable<RawCase['prompt']>;

const isOneLine = (text: string) => text !== '' && text.length < 1000 && !text.includes('\n');

/**
 * Whether plain text names a file is decided by its spelling, never by what is on disk: a mistyped fixture is then
 * an error, not a prompt, and a new file cannot change what a case asks.
 */
export function namesFile(name: string, text: string, dir: string): boolean {
  if (name === 'prompt' || !isOneLine(text)) return false;
  const path = normalizePath(text);
  return name === 'input_diff' || path.startsWith(dir === '.' ? 'fixtures/' : `${dir}/`);
}

export async function readInput(name: string, input: Input, place: Document, reading: CaseReading): Promise<string> {
  const { dir, fixtures, problems, warnings, files } = reading;
  const { file, text } =
    typeof input !== 'string' ? input : namesFile(name, input, dir) ? { file: input } : { text: input };
  if ((file === undefined) === (text === undefined)) {
    problems.push(problemAt(place, `\`${place.name}\` is ${showJson(input)}.`, 'Give either `file` or `text`.'));
  }
  if (file !== undefined) {
    files.push(normalizePath(file));
    return (await collectProblems(problems, () => fixtures.text(normalizePath(file)), place)) ?? '';
  }
  if (input === text && isOneLine(text) && /\.\w+$/.test(text) && fixtures.isFile(text)) {
    const fix = `Write { file: ${text} } to send its content, or { text: ${text} } to send the path.`;
    warnings.push(problemAt(place, `\`${place.name}\` is the path of a file, and is sent as text.`, fix));
  }
  return text ?? '';
}

/** The texts for the agent's template, by name, with their files read. */
export async function readInputs(raw: RawCase, reading: CaseReading): Promise<Record<string, string>> {
  const { document, problems } = reading;
  const inputs = new Map<string, string>();
  for (const name of ['prompt', 'input_diff'] as const) {
    const input = raw[name];
    if (input !== undefined) inputs.set(name, await readInput(name, input, getPart(document, name), reading));
  }
  for (const [name, input] of Object.entries(raw.inputs ?? {})) {
    const place = getPart(document, 'inputs', name);
    if (inputs.has(name)) problems.push(problemAt(place, `\`${name}\` is given twice.`, 'Remove one of the two.'));
    inputs.set(name, await readInput(name, input, place, reading));
  }
  return Object.fromEntries(inputs);
}

/** Notes what the agent's template needs and the case lacks, and what the case has and the agent never sees. */
export function checkPrompt(
  name: string,
  agent: AgentDefinition,
  inputs: Record<string, string>,
  reading: CaseReading,
) {
  const { document, problems, warnings } = reading;
  const { unfilled, unsent } = findPromptGaps(agent, Object.keys(inputs));
  for (const key of unfilled) {
    const where = key === 'prompt' || key === 'input_diff' ? key : `inputs.${key}`;
    problems.push(
      problemAt(
        document,
        `The prompt of agent \`${name}\` contains {{${key}}}, which this case does not fill.`,
        `Add \`${where}\` to the case, or take the placeholder out.`,
      ),
    );
  }
  for (const key of unsent) {
    warnings.push(
      problemAt(
        document,
        `The case's \`${key}\` is never sent to the agent.`,
        `Add {{${key}}} to the \`prompt\` of agent \`${name}\`.`,
      ),
    );
  }
  if (!agent.prompt && problems.length === 0 && buildPrompt(agent, { inputs }).trim() === '') {
    problems.push(problemAt(document, 'The case asks the agent nothing.', 'Add `prompt` or `input_diff`.'));
  }
}
