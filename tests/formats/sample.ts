import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { getPolicy } from '../../src/suite/fingerprints.ts';
import { loadSuite } from '../../src/suite/load.ts';
import { project } from '../support/project.ts';

/** Copies a folder that a release wrote into a new project. Its `journal` folder goes where that release kept it. */
export function copySample(name) {
  const repo = project();
  const folder = join(import.meta.dirname, 'samples', name);
  for (const entry of readdirSync(folder)) {
    cpSync(join(folder, entry), repo.path(entry === 'journal' ? '.passbar/journal' : entry), { recursive: true });
  }
  return {
    ...repo,
    /** Changes a JSON file of the copy, and writes it back with one value on each line. */
    edit(file, change) {
      const value = repo.json(file);
      change(value);
      repo.write({ [file]: value });
    },
  };
}

/**
 * Copies `suite-1`, and any sample given for its `evals` folder, for a test that runs the judge. That program gives
 * `reasoning`, which passbar refuses. So the copy's gives `evidence`, and the stored files get its fingerprint.
 */
export async function copySuiteWithJudge(inEvals = undefined) {
  const repo = copySample('suite-1');
  if (inEvals) cpSync(join(import.meta.dirname, 'samples', inEvals), repo.path('evals'), { recursive: true });
  const readFingerprint = async () => getPolicy(await loadSuite(repo.dir, 'evals')).judge.fingerprint;
  const before = await readFingerprint();
  repo.write({ 'judge.mjs': repo.read('judge.mjs').replace('reasoning', 'evidence') });
  const after = await readFingerprint();
  for (const file of ['report.json', 'evals/baseline.json', 'evals/calibration.json']) {
    if (existsSync(repo.path(file))) repo.write({ [file]: repo.read(file).replaceAll(before, after) });
  }
  return repo;
}
