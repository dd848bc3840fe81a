import Type from 'typebox';
import type { Rubric } from '../../core/case.ts';
import { UsageError } from '../../core/errors.ts';
import { findCutTexts } from '../../documents/cut-text.ts';
import { getPart, problemAt, showJson } from '../../documents/document.ts';
import { parseDocument } from '../../documents/parse.ts';
import { barValue, closed, descriptive, note } from '../../documents/schema/builders.ts';
import { validProperties } from '../../documents/schema/validate.ts';
import { readProjectFile } from '../../system/files/read.ts';
import { suggest } from '../../text/names.ts';
import { readShare } from '../config/bars.ts';
import { fingerprintRubric } from '../fingerprints.ts';

const question = { type: 'string', minLength: 1 };

export const rubricSchema = closed({
  version: Type.Unsafe<string | number>({
    type: ['string', 'number'],
    description: 'The version that reports and the baseline show. Raise it when the rubric changes.',
  }),
  bar: Type.Optional(barValue('The share of questions that must be answered yes. Default: 0.8.')),
  questions: Type.Unsafe<string[] | Record<string, string>>({
    type: ['object', 'array'],
    additionalProperties: question,
    items: question,
    minProperties: 1,
    minItems: 1,
    description: 'Yes/no questions of fact, by name or as a list. Yes is the good answer.',
  }),
  examples: Type.Optional(
    Type.Array(
      closed({
        answer: Type.String({ description: 'An answer that an agent might give.' }),
        misses: Type.Optional(
          Type.Array(Type.Unsafe<string | number>({ type: ['string', 'number'] }), {
            description: 'The questions that get a no for this answer, by name or by number from 1. Default: none.',
          }),
        ),
        why: note('The reasoning, which the judge reads too.'),
      }),
      { description: 'Graded answers that show the judge what passes and what fails.' },
    ),
  ),
  ...descriptive,
});

export function loadRubric(root: string, file: string): Rubric {
  const document = parseDocument(file, readProjectFile(root, file));
  const problems = findCutTexts(document);
  const raw = validProperties(rubricSchema, document, problems);
  const bar = readShare(getPart(document, 'bar'), problems) ?? 0.8;
  if (bar === 0)
    problems.push(problemAt(getPart(document, 'bar'), '`bar` is 0, which every answer meets.', 'Raise it.'));
  const questions = Object.values(raw.questions ?? []);
  const names = Array.isArray(raw.questions)
    ? questions.map((_, index) => String(index + 1))
    : Object.keys(raw.questions ?? {});

  const examples = (raw.examples ?? []).map(({ answer, misses = [], why }, index) => {
    const missed = misses.map((miss) => {
      const at = names.includes(String(miss)) ? names.indexOf(String(miss)) : Number(miss) - 1;
      if (raw.questions && !questions[at]) {
        const place = getPart(document, 'examples', index, 'misses');
        problems.push(
          problemAt(
            place,
            `\`${place.name}\` names ${showJson(miss)}, which is not a question.`,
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
