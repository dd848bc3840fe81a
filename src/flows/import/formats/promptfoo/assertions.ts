import { type Document, getPart } from '../../../../documents/document.ts';
import type { Assertion, GradingKeys, ImportSource } from '../importer.ts';
import { convertAssertion, getText, hasKey, listParts, NoCounterpart } from '../importer.ts';
import { assertionConverters, convertContains } from './checks.ts';
import { dereference, explainUnread, isFileUrl, readFileValue, resolveValue } from './files.ts';
import { renderTemplate, type Variables } from './templates.ts';

export interface AssertionContext {
  source: ImportSource;
  variables: Variables;
  /** Why no assertion of the test can come across. */
  lost?: string;
  /** The test has its own instructions for the judge. */
  hasRubricPrompt: boolean;
}

export const transformed = 'A `transform` changes the answer with code before this assertion reads it.';

const advice: Record<string, string> = {
  javascript: 'Write it as a `verify` module.',
  python: 'Write it as a `verify` module.',
  cost: 'Use `tokens`, or `limits` in passbar.yaml.',
  similar: 'Use `must_mention`.',
};

function convertOne(document: Document, { source, variables, lost, hasRubricPrompt }: AssertionContext): GradingKeys {
  const reason = explainUnread(source, document) ?? lost ?? (hasKey(document, 'transform') ? transformed : undefined);
  const written = getText(document, 'type') ?? '';
  const type = written.replace(/^not-/, '');
  const convert = Object.hasOwn(assertionConverters, type) && assertionConverters[type];
  if (written && !convert)
    throw new NoCounterpart(`The assertion \`${written}\` has no counterpart. ${advice[type] ?? ''}`.trim());
  if (reason || !convert) throw new NoCounterpart(reason ?? 'The assertion has no `type`.');
  source.noteOtherKeys(document, 'type value weight threshold metric description rubricPrompt');
  const render = (value: unknown) =>
    isFileUrl(value)
      ? readFileValue(source, value, document.file)
      : typeof value === 'string'
        ? renderTemplate(source, value, variables)
        : value;
  const value = resolveValue(source, getPart(document, 'value'));
  if (typeof value === 'string' && value.startsWith('package:'))
    throw new NoCounterpart(`${value} is code, which an import never runs.`);
  const keys = convert({
    value: Array.isArray(value) ? value.map(render) : render(value),
    negated: type !== written,
    threshold: getNumber(document, 'threshold'),
    note: (message) => source.note(document, message),
  });
  if (!keys.checks && (hasRubricPrompt || hasKey(document, 'rubricPrompt'))) {
    throw new NoCounterpart(
      "A `rubricPrompt` replaces the judge's instructions, so the value alone may mean something else.",
    );
  }
  return keys;
}

export function getNumber(document: Document, key: string): number | undefined {
  const { value } = getPart(document, key);
  return typeof value === 'number' ? value : undefined;
}

/** Returns one `contains_any` in place of several assertions, if each looks for one text in the same way. */
function mergeAlternatives(assertions: Assertion[]): GradingKeys | undefined {
  const checks = assertions.map(({ keys }) => keys?.checks?.[0] ?? {});
  const isAlike = checks.every((check) => typeof check.contains === 'string' && check.exact === checks[0]?.exact);
  return isAlike
    ? convertContains(
        checks.map((check) => `${check.contains}`),
        false,
        !checks[0]?.exact,
        false,
      )
    : undefined;
}

/**
 * Converts the assertions of a test or a set. With a threshold, a weighted share of them must pass, but every check of a
 * case must pass. So only those come across without which the threshold cannot be reached.
 */
export function convertAssertions(
  written: Document[],
  threshold: number | undefined,
  context: AssertionContext,
  depth = 0,
): Assertion[] {
  const { source } = context;
  if (depth > 20) throw new NoCounterpart('An `assert-set` contains itself.');
  const documents = written
    .map((item) => dereference(source, item))
    .filter((document) => {
      if (getNumber(document, 'weight') === 0)
        source.note(document, 'An assertion with `weight: 0` never fails, so it is left out.');
      return getNumber(document, 'weight') !== 0;
    });
  const weights = documents.map((document) => getNumber(document, 'weight') ?? 1);
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const converted = documents.map((document) => {
    if (getText(document, 'type') !== 'assert-set')
      return [convertAssertion(document, () => convertOne(document, context))];
    source.noteOtherKeys(document, 'type assert weight threshold metric');
    // In a score, a set counts by the share of it that passed, and not by whether it passed.
    const share =
      threshold === undefined
        ? getNumber(document, 'threshold')
        : 1 - ((1 - threshold) * total) / (getNumber(document, 'weight') ?? 1);
    return convertAssertions(listParts(dereference(source, getPart(document, 'assert'))), share, context, depth + 1);
  });
  if (threshold === undefined) return converted.flat();

  const isAnyEnough = threshold > 0 && weights.every((weight) => weight / total >= threshold) && weights.length > 1;
  const merged = isAnyEnough && converted.every(({ length }) => length === 1) && mergeAlternatives(converted.flat());
  if (merged) return converted.flat().map((assertion, index) => ({ ...assertion, keys: index === 0 ? merged : {} }));
  const lost =
    'With its `threshold`, the test can pass while this assertion fails, but every check of a case must pass.';
  return converted.flatMap((assertions, index) =>
    (total - (weights[index] ?? 0)) / total < threshold
      ? assertions
      : assertions.map((one) => ({ ...one, keys: undefined, lost: one.lost ?? lost })),
  );
}
