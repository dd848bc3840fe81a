import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { isAbsolute, join, posix, relative } from 'node:path';
import type { AgentDefinition } from '../../agents/agent-types.ts';
import { projectFiles } from '../../system/files/list.ts';
import { tidyPath } from '../../system/files/paths.ts';
import { matcher } from '../../text/globs.ts';
import { harnessGlobs, isSuiteFile, namedFiles } from './globs.ts';
import { withImports } from './imports.ts';

/** Links that lead to links are followed this far. */
const mostHops = 4;

/** What is left of a path below a folder, with its slash. Undefined when it is neither the folder nor in it. */
const below = (folder: string, path: string): string | undefined =>
  folder === '.' ? `/${path}` : `${path}/`.startsWith(`${folder}/`) ? path.slice(folder.length) : undefined;

function linksAmong(root: string, files: string[]): [link: string, target: string][] {
  return files.flatMap((link): [string, string][] => {
    if (!lstatSync(join(root, link)).isSymbolicLink()) return [];
    const to = readlinkSync(join(root, link));
    return [[link, tidyPath(isAbsolute(to) ? relative(realpathSync(root), to) : posix.join(posix.dirname(link), to))]];
  });
}

/** A project's files, and the paths by which an agent may read each. */
export interface Reach {
  files: string[];
  /** The names of a path, and of each file in it if git lists a whole folder by that path. */
  namesOf(path: string): string[][];
  /** Those of the paths that are an agent's harness, under any name. */
  harnessAmong(paths: string[], agent: AgentDefinition): string[];
}

/** Git names a change by where it is stored: a link's target, or a submodule as a whole. An agent's globs need not. */
export async function reachOf(root: string, dir: string): Promise<Reach> {
  const files = await projectFiles(root);
  const links = linksAmong(root, files);
  const listed = new Set(files);

  function throughLinks(path: string, used: string[]): string[] {
    const open = used.length < mostHops ? links.filter(([link]) => !used.includes(link)) : [];
    const others = open.flatMap(([link, target]) => {
      const rest = below(target, path) ?? (below(path, target) && '');
      return rest === undefined ? [] : throughLinks(link + rest, [...used, link]);
    });
    return [path, ...others];
  }

  function namesOf(path: string): string[][] {
    const target = links.find(([link]) => link === path)?.[1];
    const folder = target ?? (!listed.has(path) && existsSync(join(root, path)) ? path : undefined);
    const held = folder === undefined ? [] : files.flatMap((file) => below(folder, file) || []);
    return [path, ...held.map((rest) => path + rest)].map((name) => throughLinks(name, []));
  }

  function harnessAmong(paths: string[], agent: AgentDefinition): string[] {
    const [matches, named] = [matcher(harnessGlobs(agent)), namedFiles(agent)];
    const isHarness = (name: string) =>
      named.some((file) => below(name, file) !== undefined) || (matches(name) && !isSuiteFile(dir, name));
    return paths.filter((path) =>
      isSuiteFile(dir, path) ? named.includes(path) : namesOf(path).flat().some(isHarness),
    );
  }

  return { files, namesOf, harnessAmong };
}

/** Every file whose content is part of an agent's harness. */
export async function harnessContents(root: string, dir: string, agent: AgentDefinition): Promise<string[]> {
  const { files, harnessAmong } = await reachOf(root, dir);
  return harnessAmong([...new Set([...files, ...namedFiles(agent)])], agent);
}

/** The files that decide a judge's verdicts. Unlike an agent, it has no default globs, and its script is left out. */
export async function judgeFilesOf(root: string, dir: string, { script: _, ...judge }: AgentDefinition) {
  const own = judge.harness ? await harnessContents(root, dir, judge) : namedFiles(judge);
  return withImports(root, own, (file) => !/^\.\.\/|(^|\/)node_modules\//.test(file));
}
