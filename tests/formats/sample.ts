import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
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
