// Users' baselines store fingerprints of the files that this search finds, in this order. So it is a file format, and
// must never find more or fewer. The harness has the full list of what a module loads.

import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { AgentDefinition } from '../../core/agent.ts';
import type { ProjectFiles } from '../../core/harness.ts';
import { isFile } from '../../system/files/read.ts';
import { findDeclared } from './harness.ts';

const relativeImport = /\b(?:from|import|require)\s*\(?\s*['"](\.\.?\/[^'"\n]+)['"]/g;

function followImports(root: string, entries: string[], follows: (file: string) => boolean): string[] {
  const files = new Set(entries);
  for (const file of files) {
    if (!/\.[cm]?[jt]sx?$/.test(file) || !isFile(join(root, file))) continue;
    for (const [, specifier = ''] of readFileSync(join(root, file), 'utf8').matchAll(relativeImport)) {
      const path = posix.join(posix.dirname(file), specifier);
      const spellings = [
        path,
        path.replace(/js$/, 'ts'),
        ...['.ts', '.js', '/index.ts', '/index.js'].map((end) => path + end),
      ];
      const found = spellings.find((spelling) => isFile(join(root, spelling)));
      if (found && follows(found)) files.add(found);
    }
  }
  return [...files];
}

/** Lists the code in a verifier's fingerprint. Code outside the suite's folder belongs to the project, and is left out. */
export const listVerifierFiles = ({ root, suiteDir }: ProjectFiles, module: string): string[] =>
  followImports(root, [module], (file) => file.startsWith(`${suiteDir}/`));

/** Lists the files in a judge's fingerprint. Its script is left out. */
export function listJudgeFiles(project: ProjectFiles, { script: _script, ...judge }: AgentDefinition): string[] {
  const { named, existing, includes } = findDeclared(project, judge);
  const own = judge.harness ? [...project.paths, ...existing].filter(includes) : named;
  return followImports(project.root, own, (file) => !/^\.\.\/|(^|\/)node_modules\//.test(file));
}
