import { matcher } from '../gate/globs.ts';
import { type Document, partOf, problemAt, shown } from './document.ts';
import { harnessGlobs, projectFiles } from './harness.ts';
import { folded, nearest } from './nearest.ts';
import type { Problem } from './problems.ts';
import type { Suite } from './suite.ts';

/** Settings that point at nothing. Each is most likely a slip that leaves something unguarded. */
export async function looseEnds(
  { root, config, cases }: Omit<Suite, 'warnings'>,
  document: Document,
): Promise<Problem[]> {
  const warnings: Problem[] = [];
  const categories = [...new Set(cases.map(({ category }) => category))];
  const barred = Object.keys(config.rules.bars.categories);
  for (const name of barred.filter((name) => !categories.includes(name))) {
    const meant = nearest(name, categories);
    warnings.push(
      problemAt(
        partOf(document, 'bars', 'categories', name),
        `No case is in the category ${shown(name)}, so its bar guards nothing.`,
        meant ? `Did you mean \`${meant}\`?` : 'Add cases to it, or remove the bar.',
      ),
    );
  }

  const spellings = new Map(barred.map((name) => [folded(name), name]));
  for (const { category, source } of cases) {
    const usual = spellings.get(folded(category)) ?? category;
    spellings.set(folded(category), usual);
    if (usual === category || barred.includes(category)) continue;
    warnings.push({
      ...source,
      message: `The category ${shown(category)} is not ${shown(usual)}, and is held to another bar.`,
      fix: 'Spell the two alike.',
    });
  }

  const globs = new Map<string, () => Pick<Problem, 'file' | 'line'>>();
  for (const { covers, source } of cases) for (const glob of covers) globs.set(glob, () => source);
  for (const [name, agent] of Object.entries(config.agents)) {
    // A CLI's standard files may well be listed before they exist.
    const standard = harnessGlobs({ ...agent, harness: undefined });
    for (const [index, glob] of (agent.harness ?? []).entries()) {
      if (standard.includes(glob)) continue;
      globs.set(glob, () => ({ file: document.file, line: document.locate(['agents', name, 'harness', index]).line }));
    }
  }
  const files = globs.size > 0 ? await projectFiles(root) : [];
  for (const [glob, place] of globs) {
    if (glob.startsWith('!') || files.some(matcher([glob]))) continue;
    warnings.push({
      ...place(),
      message: `The harness glob ${shown(glob)} matches no file.`,
      fix: 'Correct it. Globs start at the project root, and files that git ignores do not count.',
    });
  }
  return warnings;
}
