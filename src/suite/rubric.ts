import { readShare } from './bars.ts';
import { partOf, problemAt, shown } from './document.ts';
import { parseDocument } from './documents.ts';
import { readProjectFile } from './files.ts';
import { fingerprintRubric } from './fingerprints.ts';
import { suggest } from './nearest.ts';
import { type Problem, UsageError } from './problems.ts';
import { rubricSchema } from './schema/rubric.ts';
import { soundKeys } from './schema/validate.ts';
import type { Rubric } from './suite.ts';

export function loadRubric(root: string, file: string): Rubric {
  const document = parseDocument(file, readProjectFile(root, file));
  const problems: Problem[] = [];
  const raw = soundKeys(rubricSchema, document, problems);
  const bar = readShare(partOf(document, 'bar'), problems) ?? 0.8;
  if (bar === 0)
    problems.push(problemAt(partOf(document, 'bar'), '`bar` is 0, which every answer meets.', 'Raise it.'));
  const questions = Object.values(raw.questions ?? []);
  const names = Array.isArray(raw.questions)
    ? questions.map((_, index) => String(index + 1))
    : Object.keys(raw.questions ?? {});

  const examples = (raw.examples ?? []).map(({ answer, misses = [], why }, index) => {
    const missed = misses.map((miss) => {
      const at = names.includes(String(miss)) ? names.indexOf(String(miss)) : Number(miss) - 1;
      if (raw.questions && !questions[at]) {
        const place = partOf(document, 'examples', index, 'misses');
        problems.push(
          problemAt(
            place,
            `\`${place.name}\` names ${shown(miss)}, which is not a question.`,
            suggest(String(miss), names),
          ),
        );
      }
      return at;
    });
    return { answer, answers: questions.map((_, at) => !missed.includes(at)), ...(why && { why }) };
  });
  if (problems.length > 0) throw new UsageError(problems);

  const rubric = { file, version: String(raw.version), bar, questions, examples };
  return { ...rubric, fingerprint: fingerprintRubric(rubric) };
}
