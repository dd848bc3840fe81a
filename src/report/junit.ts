import XmlBuilder from 'fast-xml-builder';
import type { Reason } from '../core/reason.ts';
import type { Report, Row } from '../core/report.ts';
import { plainText } from '../text/plain-text.ts';
import { collectFindings, describeCounts, excerptAnswer, findTypicalFailure, listEvidence } from './evidence.ts';
import { describeErrors } from './run-facts.ts';

type Result = Partial<Record<'failure' | 'error' | 'skipped', { '@message': string; '#text'?: string }>>;
type TestCase = Result & { '@name': string; '@classname': string; '@time': string };

const seconds = (ms: number) => (ms / 1000).toFixed(3);

/** Only a reason for the verdict is a failure, so a tool that reads the file agrees with the exit code. */
function resultOf(row: Row, blocks: boolean): Result {
  if (blocks) {
    const failed = findTypicalFailure(row);
    const text = [
      ...listEvidence({ row, failed }),
      '',
      failed?.failed_turn ? excerptAnswer(failed, 2000) : (failed?.answer ?? ''),
    ].join('\n');
    return { failure: { '@message': describeCounts(row), '#text': text } };
  }
  if (row.status === 'error') return { error: { '@message': describeErrors(row) ?? 'error' } };
  if (row.status === 'not_run') return { skipped: { '@message': row.change === 'removed' ? 'removed' : 'not run' } };
  return row.pass ? {} : { skipped: { '@message': `Failing, but not blocking by itself: ${describeCounts(row)}` } };
}

const totals = (tests: TestCase[]) => ({
  '@tests': tests.length,
  '@failures': tests.filter(({ failure }) => failure).length,
  '@errors': tests.filter(({ error }) => error).length,
  '@skipped': tests.filter(({ skipped }) => skipped).length,
});

/** A test suite for each category, and one named `passbar` for the reasons that concern no single case. */
export function renderJunit(report: Report): string {
  const { findings, reasons } = collectFindings(report);
  const blocking = new Set(findings.filter(({ blocks }) => blocks).map(({ row }) => row));
  const ofRow = (row: Row): TestCase => ({
    '@name': row.id,
    '@classname': row.category,
    '@time': seconds(row.attempts.reduce((sum, { duration_ms }) => sum + duration_ms, 0)),
    ...(row.source && { '@file': row.source.file, '@line': row.source.line }),
    ...resultOf(row, blocking.has(row)),
  });
  const ofReason = ({ code, subject, message }: Reason): TestCase => ({
    '@name': `${code}: ${subject}`,
    '@classname': 'passbar',
    '@time': seconds(0),
    [report.verdict === 'fail' ? 'failure' : 'error']: { '@message': message },
  });
  const tests = [...report.rows.map(ofRow), ...reasons.filter(({ code }) => code !== 'case_error').map(ofReason)];
  const suites = new Map(tests.map((test): [string, TestCase[]] => [test['@classname'], []]));
  for (const test of tests) suites.get(test['@classname'])?.push(test);

  // The builder escapes markup but lets through the control characters that XML forbids.
  const printable = (_name: string, value: unknown) => plainText(String(value));
  const builder = new XmlBuilder({
    format: true,
    ignoreAttributes: false,
    attributeNamePrefix: '@',
    suppressEmptyNode: true,
    suppressBooleanAttributes: false,
    attributeValueProcessor: printable,
    tagValueProcessor: printable,
  });
  return builder.build({
    '?xml': { '@version': '1.0', '@encoding': 'UTF-8' },
    testsuites: {
      '@name': report.scripted ? 'passbar (scripted)' : 'passbar',
      ...totals(tests),
      '@time': seconds(report.duration_ms),
      testsuite: [...suites].map(([name, testcase]) => ({ '@name': name, ...totals(testcase), testcase })),
    },
  });
}
