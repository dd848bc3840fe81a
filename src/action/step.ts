import { randomUUID } from 'node:crypto';
import { getInput, setSecret } from '@actions/core';
import { context } from '@actions/github';
import type { Verdict } from '../core/reason.ts';
import { createSession, type Log, type Session } from '../core/session.ts';
import { connect } from '../github/client.ts';
import { createProgressLog } from '../runner/progress-log.ts';
import { createRedactor } from '../runner/redact.ts';
import { gitConfig, readProjectPrefix } from '../system/git/git.ts';
import { type Inputs, readInputs, readKeyInputs } from './inputs.ts';
import { type ActionMode, describeRun, type Job, type StepOutcome } from './job.ts';
import { toErrorOutcome } from './outcome.ts';
import { withRecordings } from './recordings.ts';
import { writeReportFiles } from './report-files.ts';
import { printOutcome, publishOutcome } from './results.ts';

const modes: Record<Inputs['mode'], () => Promise<ActionMode>> = {
  check: async () => (await import('./check/check.ts')).checkMode,
  accept: async () => (await import('./accept/accept.ts')).acceptMode,
  drift: async () => (await import('./drift.ts')).driftMode,
  baseline: async () => (await import('./baseline/baseline.ts')).baselineMode,
};

/** Tests replace these: parts of the session, such as its clock, and the length of GitHub's back-off. */
interface Overrides extends Partial<Session> {
  secondMs?: number;
}

/** Runs the mode that the inputs name, and writes out its outcome. */
export async function runStep(signal: AbortSignal, { secondMs, ...overrides }: Overrides = {}): Promise<Verdict> {
  const keys = readKeyInputs();
  for (const secret of [getInput('github-token'), ...Object.values(keys)]) if (secret) setSecret(secret);
  // In a container job the checkout belongs to another user, and git would refuse to read it.
  Object.assign(process.env, gitConfig([['safe.directory', process.env.GITHUB_WORKSPACE ?? process.cwd()]]));

  const env = { ...process.env, ...keys, PASSBAR_IN_ACTION: '1' };
  const redact = createRedactor(env);
  const heartbeat = createProgressLog(process.stdout, env);
  const log: Log = { note: (text) => heartbeat.note(redact(text)), progress: heartbeat.progress };
  const warnings: string[] = [];
  const warn = (text: string) => void warnings.push(redact(text));
  const notices: string[] = [];
  const notice = (text: string) => void notices.push(redact(text));

  // Until this token is printed again, the runner takes no line of the log for a command.
  const resume = randomUUID();
  process.stdout.write(`::stop-commands::${resume}\n`);
  let job: Job | undefined;
  let outcome: StepOutcome;
  try {
    const inputs = await readInputs(context.eventName, warn);
    const { root, evals, scripted, token } = inputs;
    const prefix = await readProjectPrefix(root).catch(() => '');
    const session = createSession({
      root,
      typedRoot: prefix.slice(0, -1),
      evals,
      scripted,
      env,
      signal,
      log,
      ...overrides,
    });
    const run = describeRun(prefix, session.evals);
    const github = connect({ token, repo: context.repo, baseUrl: context.apiUrl, redact, secondMs });
    job = { session, inputs, run, github, redact, warn, notice };
    const mode = await modes[inputs.mode]();
    outcome = redact(await withRecordings(job, mode));
    if (outcome.outputs?.report === undefined)
      outcome.outputs = { ...(await writeReportFiles(job, outcome)), ...outcome.outputs };
  } catch (error) {
    outcome = toErrorOutcome(error, redact);
  }
  heartbeat.done();
  printOutcome(outcome);
  process.stdout.write(`::${resume}::\n`);

  await publishOutcome(outcome, { warnings, notices }, job?.run.prefix ?? '');
  return outcome.verdict;
}
