import { appendFileSync, lstatSync, mkdirSync } from 'node:fs';
import { dirname, join, posix, relative } from 'node:path';
import type { Session } from '../../core/session.ts';
import { readCaseFolder } from '../../suite/cases/files.ts';
import { configPath, peekAgents } from '../../suite/config/config.ts';
import { normalizePath, resolveInProject } from '../../system/files/paths.ts';
import { isFile, readProjectFile } from '../../system/files/read.ts';
import { findRepositoryRoot } from '../../system/git/git.ts';
import { planCodeowners } from './codeowners.ts';
import { scriptPath, starterCases, starterConfig, starterScript, starterSystemPrompt } from './starter.ts';
import type { Scaffold } from './summary.ts';
import { type DetectedAgent, detectAgents } from './survey.ts';
import { renderWorkflows } from './workflows.ts';

/** The suite's own files. Starter cases are only for a suite that has none. */
async function planSuiteFiles(root: string, dir: string, found: DetectedAgent[]): Promise<Map<string, string>> {
  const { documents, problems } = await readCaseFolder(root, posix.join(dir, 'cases'));
  const bare = documents.length + problems.length === 0;
  const files = new Map([[configPath(dir), starterConfig(found, bare ? scriptPath(dir) : undefined)]]);
  for (const { agent, files: harness } of found) {
    if (agent.system && harness.length === 0) files.set(agent.system, starterSystemPrompt);
  }
  if (bare)
    files.set(posix.join(dir, 'cases/starter.yaml'), starterCases(found)).set(scriptPath(dir), starterScript(found));
  return files;
}

/** Writes the suite, the workflows and the CODEOWNERS lines that a project does not have yet. Nothing is overwritten. */
export async function init({ root, evals: dir }: Session, owner: string | undefined): Promise<Scaffold> {
  const configured = isFile(join(root, configPath(dir)));
  const found = configured ? [] : await detectAgents(root, dir);
  const agents = configured
    ? Object.values(peekAgents(readProjectFile(root, configPath(dir))))
    : found.map(({ agent }) => agent);
  const repository = await findRepositoryRoot(root);
  const project = normalizePath(relative(repository, root));
  const npm = isFile(join(root, 'package-lock.json'));
  const ofSuite = configured ? new Map([[configPath(dir), '']]) : await planSuiteFiles(root, dir, found);
  const owners = planCodeowners(repository, posix.join(project, dir), owner);

  // Every path is checked before the first is written.
  const planned = [
    ...[...ofSuite].map(([file, text]) => ({ path: resolveInProject(root, file), text, append: false })),
    ...[...renderWorkflows({ project, dir, agents, npm })].map(([file, text]) => ({
      path: resolveInProject(repository, file),
      text,
      append: false,
    })),
    { path: resolveInProject(repository, owners.file), text: owners.addition, append: owners.addition !== '' },
  ];
  const files = planned.map(({ path, text, append }): Scaffold['files'][number] => {
    const shown = normalizePath(relative(root, path));
    const there = lstatSync(path, { throwIfNoEntry: false }) !== undefined;
    if (there && !append) return { path: shown, done: 'kept' };
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(path, text);
    return { path: shown, done: there ? 'added to' : 'wrote' };
  });
  return {
    found,
    files,
    unowned: !owner && owners.addition ? owners.file : undefined,
    starters: ofSuite.has(scriptPath(dir)),
  };
}
