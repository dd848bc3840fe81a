import { cpSync } from 'node:fs';
import { messageOf } from '../suite/problems.ts';
import { AttemptError, type Workspace } from './agent.ts';
import { type TemporaryFolder, temporaryFolder } from './reaper/reaper.ts';
import { changesBetween } from './workspace/diff.ts';

/** A copy of the template, which is asked for only when the folder is. With none, the folder is empty. */
export function openWorkspace(template?: () => Promise<TemporaryFolder>): Workspace {
  let start: string | undefined;
  let folder: TemporaryFolder | undefined;
  let made: Promise<string> | undefined;
  const make = async () => {
    start = (await template?.())?.path;
    folder = await temporaryFolder();
    // With their times kept, the files still match the index of the template's repository.
    if (start) cpSync(start, folder.path, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
    return folder.path;
  };

  return {
    path() {
      made ??= make();
      return made;
    },
    async diff() {
      const end = await made;
      if (!start || !end) return { patch: '', files: [] };
      return changesBetween(start, end).catch((error) => {
        throw new AttemptError('agent', `the workspace's changes could not be read: ${messageOf(error)}`);
      });
    },
    async remove() {
      // Whoever asked for the path has been told of a failure; what was made before it still has to go.
      await made?.catch(() => {});
      await folder?.remove();
    },
  };
}
