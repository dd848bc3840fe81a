import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Counts } from '../../src/core/tally.ts';
import { promptFile, type RunPassbar, readExample } from './project.ts';

export const sampleRuns = 40;

/** The size of a second sample, which has only the cases that the first one left in doubt. */
const closerRuns = 200;

/** The counts of each case, by its id. */
export type Sample = Record<string, Counts>;

const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'passbar');
const folder = join(cache, 'real-model-samples');

/** Measures a prompt with attempts that no check sees. The result is kept until the model or the example changes. */
export async function samplePrompt(prompt: string, runPassbar: RunPassbar, only: string[] = []): Promise<Sample> {
  const size = only.length > 0 ? closerRuns : sampleRuns;
  const key = createHash('sha256')
    .update(readFileSync(join(cache, 'local-model/model.gguf')))
    .update(
      JSON.stringify([prompt, size, ...only, ...['evals/passbar.yaml', 'evals/cases/desk.yaml'].map(readExample)]),
    )
    .digest('hex');
  const file = join(folder, `${key}.json`);
  if (existsSync(file)) return JSON.parse(readFileSync(file, 'utf8'));

  const { rows } = await runPassbar(['run', '--runs', String(size), ...only.flatMap((id) => ['--case', id])], {
    [promptFile]: prompt,
  });
  const incomplete = rows.find(({ runs, errors }) => runs < size || errors > 0);
  if (incomplete) throw new Error(`The sample of ${incomplete.id} has missing attempts or errors.`);
  const sample = Object.fromEntries(rows.map(({ id, passes, runs }) => [id, { passes, runs }]));
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, JSON.stringify(sample));
  return sample;
}
