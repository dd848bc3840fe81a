import { readdirSync } from 'node:fs';
import { project } from '../../support/project.ts';
import { config } from './watched-shop.ts';

/** A project with one tuned case, to which a test adds hold-outs. */
export const suite = (files = {}) =>
  project({
    'agent/system.md': 'Answer briefly.',
    'evals/passbar.yaml': config,
    'evals/cases/a.json': { id: 'a', input_diff: 'evals/fixtures/shared.diff', expected: 'done' },
    'evals/fixtures/shared.diff': '+shared\n',
    ...files,
  });

export const sealedIn = (repo) =>
  readdirSync(repo.path('evals/holdouts')).flatMap((name) => (name.endsWith('.age') ? `evals/holdouts/${name}` : []));
