import { readdirSync } from 'node:fs';
import { expect } from 'vitest';
import { listJournals, readJournal } from '../../../src/store/journal.ts';
import { project } from '../../support/project.ts';

/** A committed project with one agent and one case, which passes when the answer holds "done". */
export function oneCase(agent, { files = {}, testCase = {}, config = {}, parent = undefined } = {}) {
  const repo = project(
    {
      'evals/passbar.yaml': { agents: { coder: agent }, runs: 1, ...config },
      'evals/cases/task.json': { id: 'task', prompt: 'Do the task.', checks: [{ contains: 'done' }], ...testCase },
      ...files,
    },
    { parent },
  );
  repo.commit();
  return repo;
}

/** Runs the suite, and adds its first attempt and that attempt's transcript to the result. */
export async function runOnce(repo, env = {}) {
  const result = await repo.report(['run'], { env });
  const entries = [];
  for (const file of listJournals(repo.dir).slice(0, 1)) {
    for await (const entry of readJournal({ root: repo.dir, log: { note: expect.fail } }, file)) entries.push(entry);
  }
  return { ...result, attempt: entries[0]?.attempt, transcript: entries[0]?.transcript };
}

export const leftBehind = (repo) => readdirSync(repo.home).filter((name) => name.startsWith('passbar-'));
