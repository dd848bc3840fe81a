import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeFileAtomic } from '../../src/system/files/write.ts';

export const caseIds = Array.from({ length: 60 }, (_, index) => `c${index}`);

/** A repository with a suite of 60 cases for the module `app/main.mjs`. */
export async function createRepository(files: Record<string, string>, config: object = {}) {
  const root = mkdtempSync(join(tmpdir(), 'passbar-bench-'));
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args], { cwd: root });
  async function commit(changes: Record<string, string> = {}) {
    for (const [file, text] of Object.entries(changes)) await writeFileAtomic(join(root, file), text);
    git('add', '-A');
    git('commit', '-q', '--allow-empty', '-m', 'Change');
  }
  const cases = caseIds.map((id, index) => ({
    id,
    category: `group-${index % 5}`,
    prompt: id,
    checks: [{ contains: 'yes' }],
  }));
  const agents = { shop: { type: 'module', module: 'app/main.mjs', harness: ['app/**'] } };
  git('init', '-q', '-b', 'main');
  await commit({
    ...files,
    'evals/passbar.yaml': JSON.stringify({ agents, ...config }),
    'evals/cases/all.json': JSON.stringify(cases),
  });
  return { root, git, commit, remove: () => rmSync(root, { recursive: true }) };
}
