import { posix } from 'node:path';
import { splitFrontMatter } from '../../../agents/coding/components/reader.ts';
import { UsageError } from '../../../core/errors.ts';
import { type Document, getPart, listItems } from '../../../documents/document.ts';
import { slugify } from '../../../text/names.ts';
import type { ImportedCase, Importer, ImportSource } from './importer.ts';
import {
  codingAgent,
  convertAssertion,
  getPlace,
  getText,
  hasKey,
  listParts,
  NoCounterpart,
  tryConversion,
} from './importer.ts';

/** The skill's own folder is the nearest one with a SKILL.md. The tests are in it, or in its `evals`. */
function findSkillFolder(source: ImportSource): string {
  const folder = posix.dirname(source.path);
  return source.isFile(`${folder}/SKILL.md`) ? folder : posix.join(folder, '..');
}

function findSkillName(source: ImportSource): string {
  if (source.options.skill) return source.options.skill;
  const folder = findSkillFolder(source);
  const [file, other] = source.isFile(`${folder}/SKILL.md`)
    ? [`${folder}/SKILL.md`]
    : source.list(folder, '**/SKILL.md');
  const text = file && !other ? tryConversion(() => source.read(file)).value : undefined;
  const name = /^name: *['"]?([^'"\n]+)/m.exec(splitFrontMatter(text ?? '').source)?.[1]?.trim();
  if (file && text !== undefined) return name ?? posix.basename(posix.dirname(file));
  throw new UsageError({
    file: source.path,
    message: 'The file does not say which skill should start.',
    fix: 'Add `--skill <name>`.',
  });
}

function readTriggers(source: ImportSource, items: Document[], skill = findSkillName(source)): ImportedCase[] {
  return items.map((item) => {
    source.noteOtherKeys(item, 'query should_trigger id');
    const prompt = getText(item, 'query') ?? '';
    const wanted = getPart(item, 'should_trigger');
    const assertion = convertAssertion(wanted, () => {
      if (!/^(true|false)$/i.test(`${wanted.value}`))
        throw new NoCounterpart('`should_trigger` is neither true nor false.');
      return { checks: [/true/i.test(`${wanted.value}`) ? { skill_used: skill } : { skill_not_used: skill }] };
    });
    const keys = { category: `${slugify(skill)}-triggers`, prompt };
    return {
      place: getPlace(item),
      title: prompt,
      identity: [skill, prompt],
      keys,
      assertions: [assertion],
      agent: codingAgent,
    };
  });
}

function readEval(source: ImportSource, item: Document, skill: string | undefined): ImportedCase {
  source.noteOtherKeys(item, 'id name eval_name prompt expected_output files expectations assertions');
  const statements = [...listParts(item, 'expectations'), ...listParts(item, 'assertions')];
  const description = getText(item, 'expected_output');
  // skill-creator's grader reads the transcript and the files that were written, and not only the answer.
  const judge = (part: Document, statement: string | undefined) =>
    convertAssertion(part, () => {
      if (statement) return { rubric: [statement], judge_reads: 'trace' };
      throw new NoCounterpart('The expectation is not a statement that a judge could grade.');
    });
  const assertions = statements.map((part) =>
    judge(part, getText(part) ?? getText(part, 'text') ?? getText(part, 'description')),
  );
  if (description && statements.length === 0) {
    assertions.push(judge(getPart(item, 'expected_output'), `The result fits this description: ${description}`));
  }
  const named = listParts(item, 'files').map(({ value }) => posix.normalize(`${value}`));
  const { value: files, lost } = tryConversion(() => collectFiles(source, named));
  const task = getText(item, 'prompt') ?? '';
  const prompt = named.length > 0 ? `${task}\n\nInput files: ${named.join(', ')}` : task;
  const name = getText(item, 'name') ?? getText(item, 'eval_name');
  return {
    place: getPlace(item),
    name: name && slugify(name),
    title: task,
    identity: [skill, prompt],
    keys: { category: skill && slugify(skill), prompt, description: statements.length > 0 ? description : undefined },
    assertions,
    agent: codingAgent,
    files,
    lost,
  };
}

/** Paths start at the skill's folder. Many people write them from the folder of evals.json instead. */
function collectFiles(source: ImportSource, paths: string[]): Map<string, string> {
  const skill = findSkillFolder(source);
  const exists = (path: string) => source.isFile(path) || source.isFolder(path);
  const files = paths.flatMap((path) => {
    if (/^(\.\.|\/)/.test(path)) throw new NoCounterpart(`The input file ${path} is not in the skill's folder.`);
    const base = [skill, posix.dirname(source.path)].find((folder) => exists(posix.join(folder, path))) ?? skill;
    const full = posix.join(base, path);
    return (source.isFolder(full) ? source.list(full) : [full]).map(
      (file) => [posix.relative(base, file), source.locate(file)] as const,
    );
  });
  return new Map(files);
}

export const skillCreatorImporter: Importer = {
  name: 'skill-creator',
  find: (paths) => paths.filter((path) => /(^|\/)(evals\/evals|trigger[-_]evals?|eval[-_]set)\.json$/.test(path)),
  recognizes: ({ documents, options }) =>
    !options.map && documents.some((document) => hasKey(document, 'evals', 'should_trigger')),
  async read(source) {
    const [top] = source.documents;
    const isWrapped = top !== undefined && hasKey(top, 'evals');
    if (isWrapped) source.noteOtherKeys(top, 'skill_name evals $schema');
    const skill = source.options.skill ?? (top && getText(top, 'skill_name'));
    const items = isWrapped ? listItems(getPart(top, 'evals')) : source.documents;
    if (items.some((item) => hasKey(item, 'should_trigger'))) return readTriggers(source, items, skill);
    return items.map((item) => readEval(source, item, skill));
  },
};
