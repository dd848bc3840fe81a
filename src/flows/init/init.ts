import { appendFileSync, lstatSync, mkdirSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import type { AgentDefinition } from '../../core/agent.ts';
import type { Session } from '../../core/session.ts';
import type { Document } from '../../documents/document.ts';
import { indexProjectFiles } from '../../project/files.ts';
import { readCaseFolder } from '../../suite/cases/files.ts';
import { configPath, peekConfig } from '../../suite/config/config.ts';
import { resolveInProject, toProjectPath } from '../../system/files/paths.ts';
import { isFile, isFolder, listFilesUnder, readProjectFile } from '../../system/files/read.ts';
import { findRepositoryRoot, git } from '../../system/git/git.ts';
import { isMapping } from '../../text/values.ts';
import { findImportable } from '../import/formats/registry.ts';
import {
  defaultJudge,
  estimateBaseline,
  listStarters,
  renderCases,
  renderConfig,
  renderScript,
  scriptPath,
  starterSystemPrompt,
} from './starter.ts';
import type { Scaffold } from './summary.ts';
import { type DetectedAgent, detectAgents } from './survey.ts';
import { planCodeowners, renderWorkflows } from './workflows.ts';

/** Plans the suite's own files. Only a suite with no cases gets the starter cases. */
async function planSuite(root: string, dir: string, found: DetectedAgent[], judge: AgentDefinition | undefined) {
  const { documents, problems } = await readCaseFolder(root, posix.join(dir, 'cases'));
  const starters = documents.length + problems.length === 0 ? listStarters(found) : undefined;
  const estimate = estimateBaseline(found, (starters ?? documents).length);
  const files = new Map([[configPath(dir), renderConfig(found, starters && scriptPath(dir), estimate, judge)]]);
  for (const { agent, files: harness } of found) {
    if (agent.system && harness.length === 0) files.set(agent.system, starterSystemPrompt);
  }
  if (starters)
    files
      .set(posix.join(dir, 'cases/starter.yaml'), renderCases(starters))
      .set(scriptPath(dir), renderScript(starters));
  return { files, estimate };
}

const gradingKeys = ['checks', 'expected', 'verify', 'rubric', 'must_mention', 'unacceptable'];

/** A suite can share its folder with another tool, unless that tool has a `cases` folder or a `baseline.json` there. */
export async function chooseFolder(root: string, dir: string): Promise<string> {
  if (isFile(join(root, configPath(dir)))) return dir;
  const cases = posix.join(dir, 'cases');
  const { documents } = await readCaseFolder(root, cases);
  const isOurs = ({ value }: Document) =>
    isMapping(value) && (value.id ?? value.case_id) && gradingKeys.some((key) => key in value);
  const hasFiles =
    isFolder(resolveInProject(root, cases)) && listFilesUnder(root, cases).some((file) => !file.includes('/.'));
  const isTaken = !documents.some(isOurs) && (hasFiles || isFile(join(root, dir, 'baseline.json')));
  return isTaken ? posix.join(dir, 'passbar') : dir;
}

/** Finds the files and folders of other eval tools that no case names as its origin. */
async function findUnimported(root: string, dir: string): Promise<string[]> {
  const { documents } = await readCaseFolder(root, posix.join(dir, 'cases'));
  const origins = documents.map(({ value }) => `${Object(value).origin}`);
  const { paths } = await indexProjectFiles(root, dir);
  return findImportable(paths).filter((path) => !origins.some((origin) => origin.startsWith(path)));
}

/** Returns the rule by which git ignores the suite, as in `.gitignore:12`. */
async function findIgnoreRule(root: string, dir: string): Promise<string | undefined> {
  const files = [configPath(dir), posix.join(dir, 'baseline.json'), posix.join(dir, 'cases/starter.yaml')];
  const output = await git(root, ['check-ignore', '--verbose', '--', ...files]).catch(() => '');
  return /^(.+?:\d+):(?!!)/m.exec(output)?.[1];
}

/** Writes the suite, the workflows and the CODEOWNERS lines that a project does not have yet. Nothing is overwritten. */
export async function init({ root, evals }: Session, owner: string | undefined): Promise<Scaffold> {
  const dir = await chooseFolder(root, evals);
  const configured = isFile(join(root, configPath(dir)));
  const found = configured ? [] : await detectAgents(root, dir);
  const agents = configured
    ? Object.values(peekConfig(readProjectFile(root, configPath(dir)))?.agents ?? {})
    : found.map(({ agent }) => agent);
  const repository = await findRepositoryRoot(root);
  const project = toProjectPath(repository, root);
  const npm = isFile(join(root, 'package-lock.json'));
  const importable = await findUnimported(root, dir);
  // Other tools' cases mostly need a judge, and an import never changes the config.
  const judge = importable.length > 0 ? defaultJudge : undefined;
  const { files: ofSuite, estimate } = configured
    ? { files: new Map([[configPath(dir), '']]), estimate: undefined }
    : await planSuite(root, dir, found, judge);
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
    const shown = toProjectPath(root, path);
    const there = lstatSync(path, { throwIfNoEntry: false }) !== undefined;
    if (there && !append) return { path: shown, done: 'kept' };
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(path, text);
    return { path: shown, done: there ? 'added to' : 'wrote' };
  });
  return {
    dir,
    found,
    files,
    estimate,
    importable,
    ignoredBy: await findIgnoreRule(root, dir),
    unowned: !owner && owners.addition ? owners.file : undefined,
    starters: ofSuite.has(scriptPath(dir)),
  };
}
