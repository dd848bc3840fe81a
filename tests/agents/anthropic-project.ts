import { onTestFinished } from 'vitest';
import { messagesApi } from '../support/messages-api.ts';
import { project } from '../support/project.ts';

/** Cases whose prompt is their id, and which pass on the answer `ok`. */
export const okCases = (...ids) => ids.map((id) => ({ id, prompt: id, checks: [{ equals: 'ok' }] }));

export const manyCases = (count) => okCases(...Array.from({ length: count }, (_, index) => `case-${index}`));

/** Adds each row by its id, and the transcripts of the journal, to a run's result. */
export function withRows(repo, result) {
  const { rows, journal } = result.report;
  const lines = journal && repo.has(journal) ? repo.read(journal).split('\n').filter(Boolean) : [];
  const entries = lines.map((line) => JSON.parse(line));
  return {
    ...result,
    rows: Object.fromEntries(rows.map((row) => [row.id, row])),
    transcript: (id) => entries.find((entry) => entry.case === id)?.transcript,
  };
}

/** Runs a suite whose `anthropic` agent talks to a loopback API that `answer` drives. */
export async function runAgainst(
  answer,
  { agent = {}, config = {}, cases = okCases('one'), files = {}, env = {} } = {},
) {
  const api = await messagesApi(answer);
  onTestFinished(api.close);
  const agents = { helper: { type: 'anthropic', model: 'claude-sonnet-5-6', ...agent } };
  const repo = project({
    'evals/passbar.yaml': { agents, runs: 1, ...config },
    'evals/cases/all.json': cases,
    ...files,
  });
  const result = await repo.report(['run'], { env: { ...api.env, ...env } });
  return { ...withRows(repo, result), requests: api.requests };
}

/** Runs a suite of one agent, which finds no server but those that the test names. */
export async function runAgent(agent, { config = {}, cases = okCases('one'), files = {}, env = {}, flags = [] } = {}) {
  const suite = {
    'evals/passbar.yaml': { agents: { helper: agent }, runs: 1, ...config },
    'evals/cases/all.json': cases,
  };
  const repo = project({ ...suite, ...files });
  return { ...withRows(repo, await repo.report(['run', ...flags], { env })), repo };
}

/** Returns what `validate` prints about a suite of one agent, and its exit code. */
export async function validateAgent(agent, { config = {}, cases = okCases('one') } = {}) {
  const repo = project({
    'evals/passbar.yaml': { agents: { helper: agent }, ...config },
    'evals/cases/all.json': cases,
  });
  const { code, stdout, stderr } = await repo.cli(['validate']);
  return { code, text: stdout + stderr };
}

/** Writes how a config names an environment variable. */
export const variable = (name) => `$\{${name}}`;
