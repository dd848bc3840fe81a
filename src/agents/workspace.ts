import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../suite/problems.ts';
import { AttemptError, type Workspace } from './agent.ts';
import { type TemporaryFolder, temporaryFolder } from './reaper/reaper.ts';
import { copyInto } from './workspace/copy.ts';
import { commitAll, snapshot } from './workspace/git.ts';
import type { WorkspaceHarness } from './workspace/harness.ts';

interface WorkspaceContents {
  /** The case's fixture folder, absolute. */
  fixture?: string | undefined;
  harness?: WorkspaceHarness | undefined;
  tracked: boolean;
}

async function fill(path: string, { fixture, harness }: WorkspaceContents): Promise<void> {
  if (fixture) {
    const real = await realpath(fixture);
    await copyInto(path, real, { admits: (file) => harness?.admits(file, real) ?? true, linksWithin: real });
  }
  if (!harness) return;
  // The harness is what is being measured, so its files replace the fixture's.
  for (const file of harness.files) await copyInto(join(path, file), join(harness.root, file), harness);
}

export function openWorkspace(contents: WorkspaceContents): Workspace {
  const folders: TemporaryFolder[] = [];
  const newFolder = async () => {
    const folder = await temporaryFolder();
    folders.push(folder);
    return folder.path;
  };
  const make = async () => {
    const path = await newFolder();
    await fill(path, contents);
    const store = contents.tracked ? await newFolder() : undefined;
    const [changes] = await Promise.all([store && snapshot(path, store), contents.harness && commitAll(path)]);
    return { path, changes };
  };
  let made: ReturnType<typeof make> | undefined;

  return {
    async path() {
      made ??= make();
      return (await made).path;
    },
    async diff() {
      if (!contents.tracked) return undefined;
      const { changes } = (await made) ?? {};
      if (!changes) return { patch: '', files: [] };
      return changes().catch((error) => {
        throw new AttemptError('agent', `the workspace's changes could not be read: ${messageOf(error)}`);
      });
    },
    async remove() {
      // Whoever asked for the path has been told of a failure; what was made before it still has to go.
      await made?.catch(() => {});
      await Promise.all(folders.splice(0).map((folder) => folder.remove()));
    },
  };
}
