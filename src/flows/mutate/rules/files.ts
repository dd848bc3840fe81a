import { readFileSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { getAgentType, listFileSettings } from '../../../agents/registry.ts';
import type { AgentDefinition } from '../../../core/agent.ts';
import type { Suite } from '../../../core/suite.ts';
import { findInstalledFolder } from '../../../project/dependencies.ts';
import { openHarness } from '../../../project/harness.ts';
import { findReferences, isInstructions } from '../../../project/references.ts';
import { listHarnessComponents } from '../../../suite/harness/names.ts';
import { selectWorkspaceFiles } from '../../../suite/harness/workspace.ts';
import { isWithin, toProjectPath } from '../../../system/files/paths.ts';
import { isFile, readUserFile } from '../../../system/files/read.ts';
import { isCodeFile } from '../../../system/imports/follow.ts';
import type { RuleFile } from './rule.ts';

export const isProseFile = (file: string): boolean =>
  /\.(md|mdc|markdown|txt|prompt|prompty|j2|jinja2?|hbs)$/i.test(file);

/** These are written for people or for installers. */
export const isRepositoryFile = (file: string) =>
  /(^|\/)(\.github\/|(README|LICEN[CS]E|CHANGELOG|CONTRIBUTING|CODE_OF_CONDUCT|NOTICE)[^/]*$|[^/]*requirements[^/]*\.txt$)/.test(
    file,
  );

/** A coding CLI reads its instructions, the files that they import, and its skills, subagents and commands. */
function listCliPrompts(project: Suite['project'], agent: AgentDefinition): string[] {
  const { files } = openHarness(project, agent);
  const { components = [], settings = [] } = listHarnessComponents(project, agent) ?? {};
  const instructions = files.filter((file) => isInstructions(file) || file.includes('output-styles/'));
  return [
    ...instructions,
    ...[...findReferences(project.root, [...instructions, ...settings]).keys()].filter((file) => files.includes(file)),
    ...components.flatMap(({ file, files: others }) => [file, ...others]),
  ]
    .filter((file) => isFile(join(project.root, file)))
    .flatMap((file) => [
      file,
      toProjectPath(realpathSync.native(project.root), realpathSync.native(join(project.root, file))),
    ]);
}

/**
 * Lists the text files of an agent's harness. Those that its model is known or likely to read are `prompts`. The `others`
 * have rules only when the user names them.
 */
export function listTextFiles(suite: Suite, agent: AgentDefinition): { prompts: string[]; others: string[] } {
  const { project, cases, judgeFiles, userFiles } = suite;
  const type = getAgentType(agent);
  const harness = openHarness(project, agent);
  const system = listFileSettings(agent).flatMap(([key, file]) =>
    key === 'system' || (key === 'prompt_file' && isProseFile(file)) ? file : [],
  );
  const ofSuite = new Set([...cases.flatMap(({ files }) => files), ...judgeFiles, ...userFiles]);
  const workspace = type.cli && selectWorkspaceFiles(suite, project, agent);
  const loaded = new Set(workspace ? listCliPrompts(project, agent) : harness.loaded);

  function isPrompt(file: string): boolean {
    if (isRepositoryFile(file)) return false;
    // A plugin's folder is harness as a whole, with its documents and tests.
    const isListed = loaded.has(file) || (agent.harness !== undefined && !agent.plugins);
    if (workspace) return isListed && workspace.admits(realpathSync.native(join(project.root, file)));
    if (loaded.has(file)) return true;
    // Only a program can read a file that nothing names. With no globs, its harness is the whole repository.
    const isLikely = agent.harness !== undefined || !/^\.\.\/|(^|\/)docs?\//.test(file);
    return !type.callsModel && !ofSuite.has(file) && isLikely;
  }
  const files = harness.files.filter(
    (file) => isProseFile(file) && !system.includes(file) && isFile(join(project.root, file)),
  );
  return { prompts: [...system, ...files.filter(isPrompt)], others: files.filter((file) => !isPrompt(file)) };
}

/** Lists the other files of the harness in which a prompt may stand. Tests and scripts only quote one. */
export function listSourceFiles(suite: Suite, agent: AgentDefinition): string[] {
  const { prompts } = listTextFiles(suite, agent);
  return openHarness(suite.project, agent).files.filter(
    (file) =>
      (isCodeFile(file) || isProseFile(file) || /\.(ya?ml|json|toml|xml|go|rb|java|kt|cs|rs|php)$/.test(file)) &&
      !/(^|\/)(tests?\/|__tests__\/|test_)|[._](test|spec)\.\w+$/.test(file) &&
      !isRepositoryFile(file) &&
      !prompts.includes(file) &&
      file !== agent.script,
  );
}

/** Reads each file once, under whichever of its names. */
export class RuleFiles {
  readonly #root: string;
  readonly #top: string;
  readonly #byRealPath = new Map<string, RuleFile>();

  constructor({ root, prefix }: Suite['project']) {
    this.#root = realpathSync.native(root);
    this.#top = resolve(this.#root, prefix.replace(/[^/]+/g, '..'));
  }

  #resolve(file: string): string {
    return realpathSync.native(join(this.#root, file));
  }

  /** A copy of the project only links to what is installed, or outside the repository. */
  canEdit(file: string): boolean {
    const real = this.#resolve(file);
    return isWithin(this.#top, real) && !findInstalledFolder(toProjectPath(this.#top, real));
  }

  /** The first of the result's names is the file itself, and never a link. */
  read(file: string): RuleFile {
    const real = this.#resolve(file);
    const known = this.#byRealPath.get(real) ?? {
      names: [toProjectPath(this.#root, real)],
      text: readUserFile(real, file),
      lineEnd: readFileSync(real).includes('\r\n') ? '\r\n' : '\n',
    };
    if (!known.names.includes(file)) known.names.push(file);
    this.#byRealPath.set(real, known);
    return known;
  }
}
