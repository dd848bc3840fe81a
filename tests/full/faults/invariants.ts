import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync, constants } from 'node:zlib';
import { expect } from 'vitest';
import { concurrency } from './run.ts';
import { secrets } from './scenario.ts';

// Each function takes one finished check: `{ scenario, world, repo, blow, code, signal, stdout, stderr, report, entries }`.

export const isTimeOut = ({ attempt }) => attempt.reason.includes('timed out');

const hasWrongReply = ({ transcript }) => transcript?.messages.some(({ text }) => text.startsWith('wrong #'));

const countsAgainstAgent = ({ attempt }) => attempt.outcome === 'fail' || attempt.error === 'agent';

const getReason = ({ attempt }) => attempt.reason;

const isWorse = ({ change, model }) => change !== 'harmless' || model === 'drifted';

export function expectDocumentedExit({ blow, code, signal, stdout, stderr, report }) {
  if (signal) {
    expect(signal, 'exit: a signal that nobody sent').toBe(blow);
    // SIGINT and SIGTERM end Node at once only before passbar has started, or after it has finished.
    const isUnderWay = stderr !== '' && stdout === '';
    expect(isUnderWay && ['SIGINT', 'SIGTERM'].includes(signal), 'exit: a signal was not handled').toBe(false);
    return;
  }
  expect([0, 1, 3], 'exit: the code').toContain(code);
  if (report) expect(code, 'exit: the verdict').toBe({ pass: 0, fail: 1, inconclusive: 3 }[report.verdict]);
  if (blow === 'full disk') return;
  expect(stdout + stderr, 'exit: a crash').not.toMatch(/could not go on|^\s+at .*dist\/passbar/m);
  expect(report, 'exit: no report').toBeDefined();
}

export function expectNoWrongPass({ scenario, code, report, entries }) {
  if (isWorse(scenario)) expect(code, 'wrong pass: a broken agent').not.toBe(0);
  if (code === 0) for (const { passes } of report?.rows ?? []) expect(passes, 'wrong pass: too few').toBeGreaterThan(2);
  const washedOut = entries.filter((entry) => hasWrongReply(entry) && !countsAgainstAgent(entry));
  expect(washedOut.map(getReason), 'wrong pass: a wrong reply does not count').toEqual([]);
}

export function expectNoFalseBlame({ scenario, blow, code, report, entries }) {
  const isHarmless = scenario.change === 'harmless';
  // Once a check is red, odds of 20 name a further case. A case with faults of its own can meet those by chance.
  const mayBeNamed = (id) => !isHarmless && (id === 'refund' || scenario.rates.own > 0);
  const blamed = report?.rows.filter(({ id, cause }) => cause === 'pr' && !mayBeNamed(id));
  expect(blamed?.map(({ id }) => id) ?? [], 'false blame: the cause is `pr`').toEqual([]);
  if (scenario.rates.own > 0) return;
  if (!isWorse(scenario)) expect(code, 'false blame: red').not.toBe(1);
  if (blow === 'full disk') return;
  const healthy = entries.filter((entry) => isHarmless || entry.case !== 'refund' || entry.harness === 'base');
  const counted = healthy.filter((entry) => countsAgainstAgent(entry) && !hasWrongReply(entry));
  expect(counted.map(getReason), "false blame: another's error counts against the agent").toEqual([]);
}

/** With no fault, the check must decide, and rightly. So a gate that is always inconclusive cannot pass. */
export function expectRightVerdict({ scenario, code, report }) {
  expect(code, 'no decision').toBe(Number(isWorse(scenario)));
  const hasBase = scenario.agent !== 'remote service' && scenario.mcp !== 'url';
  const cause = !hasBase ? 'unknown' : scenario.model === 'drifted' ? 'drift' : 'pr';
  if (code === 1) expect(report.rows.find(({ id }) => id === 'refund').cause, 'the cause').toBe(cause);
}

/** Every first reply that the server sent is in the journal once, and the report has what the journal has. */
export function expectNoAttemptLost({ world, blow, report, entries }) {
  if (blow === 'full disk') return;
  const journaled = entries.flatMap(({ transcript }) => /#(\d+);/.exec(JSON.stringify(transcript))?.[1] ?? []);
  expect(journaled, 'lost attempt: one counts twice').toEqual([...new Set(journaled)]);
  // Only attempts that are under way may be lost: when the run is stopped, or when a process that they share ends.
  const crashes = world.faults.filter(({ server, fault }) => server === 'relay' && ['exit', 'block'].includes(fault));
  const isStopped = blow !== 'none' || world.faults.some(({ fault }) => fault >= 401 && fault <= 404);
  const lost = world.answered.filter((serial) => !journaled.includes(String(serial)));
  const allowed = concurrency * (crashes.length + Number(isStopped)) + entries.filter(isTimeOut).length;
  expect(lost.length, 'lost attempt: not in the journal').toBeLessThanOrEqual(allowed);
  if (!report) return;
  const reported = report.rows.flatMap(({ attempts, base_attempts = [] }) => [...attempts, ...base_attempts]);
  const made = entries.filter(({ harness }) => harness === 'head' || harness === 'base');
  expect(reported.length, 'lost attempt: not in the report').toBe(made.length);
}

function readPlain(file) {
  const bytes = readFileSync(file);
  try {
    return `${bytes}${brotliDecompressSync(bytes, { finishFlush: constants.BROTLI_OPERATION_FLUSH })}`;
  } catch {
    return bytes.toString();
  }
}

/** Any 16 characters of a key, in any output or in any file of the project, are a leak. */
export function expectNoLeak({ repo, stdout, stderr }) {
  const files = readdirSync(repo.dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.parentPath.includes('/.git'))
    .map(({ parentPath, name }) => join(parentPath, name));
  const texts = [['stdout', stdout], ['stderr', stderr], ...files.map((file) => [file, readPlain(file)])];
  for (const [place, text] of texts) {
    const at = text.search(partOfKey);
    expect(at < 0 ? '' : text.slice(Math.max(0, at - 60), at + 60), `leaked key: ${place}`).toBe('');
  }
}

const partOfKey = new RegExp(
  Object.values(secrets)
    .flatMap((key) => Array.from({ length: key.length - 15 }, (_, at) => key.slice(at, at + 16)))
    .join('|')
    .replace(/[.+]/g, '\\$&'),
);
