import { getAgentType } from '../agents/registry.ts';
import type { Problem } from '../core/errors.ts';
import type { Suite } from '../core/suite.ts';
import { type Document, getPart, problemAt, showJson } from '../documents/document.ts';
import { createGlobMatcher } from '../text/globs.ts';
import { findNearest, normalizeName } from '../text/names.ts';
import { findUnknownNames } from './harness/names.ts';

type Loaded = Omit<Suite, 'warnings'>;

function* findUnusedBars({ config, cases }: Loaded, document: Document): Generator<Problem> {
  const categories = [...new Set(cases.map(({ category }) => category))];
  for (const name of Object.keys(config.rules.bars.categories)) {
    if (categories.includes(name)) continue;
    const meant = findNearest(name, categories);
    yield problemAt(
      getPart(document, 'bars', 'categories', name),
      `No case is in the category ${showJson(name)}, so its bar guards nothing.`,
      meant ? `Did you mean \`${meant}\`?` : 'Add cases to it, or remove the bar.',
    );
  }
}

function* findMisspeltCategories({ config, cases }: Loaded): Generator<Problem> {
  const barred = Object.keys(config.rules.bars.categories);
  const spellings = new Map(barred.map((name) => [normalizeName(name), name]));
  for (const { category, source } of cases) {
    const usual = spellings.get(normalizeName(category)) ?? category;
    spellings.set(normalizeName(category), usual);
    if (usual === category || barred.includes(category)) continue;
    const message = `The category ${showJson(category)} is not ${showJson(usual)}, and is counted separately.`;
    yield { ...source, message, fix: 'Spell both the same way.' };
  }
}

function findUnusedGlobs({ project, config, cases }: Loaded, document: Document): Problem[] {
  const places = new Map(cases.flatMap(({ covers, source }) => covers.map((glob) => [glob, source] as const)));
  for (const [name, agent] of Object.entries(config.agents)) {
    // A CLI's standard files may well be listed before they exist.
    const standard = getAgentType(agent).defaultHarness;
    for (const [index, glob] of (agent.harness ?? []).entries()) {
      const { line } = document.locate(['agents', name, 'harness', index]);
      if (!standard.includes(glob)) places.set(glob, { file: document.file, line });
    }
  }

  const paths = [...project.paths, ...project.outside];
  return [...places]
    .filter(([glob]) => !glob.startsWith('!') && !paths.some(createGlobMatcher([glob], project.prefix)))
    .map(([glob, place]) => ({
      ...place,
      message: `The harness glob ${showJson(glob)} matches no file.`,
      fix: 'Correct it. Globs start at the project root, and files that git ignores do not count.',
    }));
}

/** Finds settings that refer to nothing. Each is probably a mistake that leaves something unchecked. */
export const suiteWarnings = (suite: Loaded, configDocument: Document): Problem[] => [
  ...findUnusedBars(suite, configDocument),
  ...findMisspeltCategories(suite),
  ...findUnknownNames(suite),
  ...findUnusedGlobs(suite, configDocument),
];
