import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { splitFrontMatter } from '../../agents/coding/components/reader.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import type { Component } from '../../core/components.ts';
import { labelComponent } from '../../core/components.ts';
import type { Change, ProjectFiles } from '../../core/harness.ts';
import { memoize } from '../../core/memoize.ts';
import type { FileImpact } from '../../gate/select.ts';
import { openHarness } from '../../project/harness.ts';
import { findReferences, isInstructions } from '../../project/references.ts';
import { digest } from '../../system/files/digest.ts';
import { isFile } from '../../system/files/read.ts';
import { listHarnessComponents } from './names.ts';

// The body of a skill, subagent or command enters the model's context only when it is used. So an edit there can only
// change the cases that use it. Every other change may reach any case.

/** Returns the end of the path that another file would use to name this one, such as `notes/scripts/check.sh`. */
const getPathEnd = (file: string, owner: Component) => posix.relative(posix.dirname(posix.dirname(owner.file)), file);

/**
 * Hashes all that decided which components a case used: the whole harness, but for the bodies of those that it did not
 * use. A record of what it used holds only while this stays the same.
 */
export function createRoutingDigests(project: ProjectFiles, agent: AgentDefinition): (used: string[]) => string {
  const { components = [] } = listHarnessComponents(project, agent) ?? {};
  const digestFor = memoize((key: string) => {
    const used: string[] = JSON.parse(key);
    const idle = components.filter((each) => each.frontMatter.description && !used.includes(labelComponent(each)));
    const listFiles = (some: Component[]) => new Set(some.flatMap(({ file, files }) => [file, ...files]));
    const [unread, read] = [listFiles(idle), listFiles(components.filter((each) => !idle.includes(each)))];
    const isSeen = (file: string) =>
      !project
        .aliases(file)
        .flat()
        .some((name) => unread.has(name) && !read.has(name));
    return digest([
      agent,
      openHarness(project, agent).digest(isSeen),
      idle.map(({ file, frontMatter }) => [file, frontMatter]),
    ]);
  });
  return (used) => digestFor(JSON.stringify(used)).slice(0, 8);
}

/** Says for each changed harness file which components it belongs to. Returns undefined if the agent has no components. */
export async function findImpacts(
  project: ProjectFiles,
  agent: AgentDefinition,
  touched: string[],
  change: Change,
): Promise<FileImpact[] | undefined> {
  const found = listHarnessComponents(project, agent);
  if (!found) return undefined;
  const { components, settings } = found;
  const { files } = openHarness(project, agent);
  const readNow = memoize((file: string) => {
    const path = join(project.root, file);
    return isFile(path) ? new TextDecoder().decode(readFileSync(path)) : undefined;
  });
  const findOwners = (file: string) => components.filter((each) => each.file === file || each.files.includes(file));
  const instructions = files.filter(isInstructions);
  const alwaysRead = new Set([...settings, ...instructions, ...findReferences(project.root, instructions).keys()]);

  /** Without a description, the CLI describes a component by the start of its body. */
  function keepsDescription(component: Component, before: string, now: string): boolean {
    return !!component.frontMatter.description && splitFrontMatter(before).block === splitFrontMatter(now).block;
  }

  /** A hook or a script can load a file without the model seeing it, so whatever names the file counts as using it. */
  function findReaders(file: string, owner: Component): Component[] | undefined {
    const end = getPathEnd(file, owner);
    const readers: Component[] = [];
    for (const other of files.filter((each) => each !== file && readNow(each)?.includes(end))) {
      const owners = findOwners(other);
      // A manifest only lists its components, and a document is read only through a tool, which is observed.
      const isPassive = other.includes('.claude-plugin/')
        ? file === owner.file
        : other.endsWith('.md') && !alwaysRead.has(other);
      if (isPassive) continue;
      if (owners.length === 0 || alwaysRead.has(other)) return undefined;
      readers.push(...owners);
    }
    return readers;
  }

  async function findImpact(file: string): Promise<FileImpact> {
    const everything = { file };
    const names = project
      .aliases(file)
      .flat()
      .filter((name) => name === file || findOwners(name).length > 0 || alwaysRead.has(name));
    const owned = names.flatMap((name) => findOwners(name).map((owner) => ({ name, owner })));
    if (owned.length === 0 || names.some((name) => alwaysRead.has(name))) return everything;
    const [before, now] = [await change.read(file), readNow(file)];
    if (before === undefined || now === undefined) return everything;
    const users: Component[] = [];
    for (const { name, owner } of owned) {
      const readers = findReaders(name, owner);
      if (!readers || (name === owner.file && !keepsDescription(owner, before, now))) return everything;
      users.push(owner, ...readers);
    }
    return { file, components: [...new Set(users.map(labelComponent))] };
  }

  const impacts: FileImpact[] = [];
  for (const file of touched) impacts.push(await findImpact(file));
  return impacts;
}
