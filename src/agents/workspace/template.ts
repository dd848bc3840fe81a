import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { type TemporaryFolder, temporaryFolder } from '../reaper/reaper.ts';
import { copyInto } from './copy.ts';
import { commitAll } from './git.ts';
import type { WorkspaceHarness } from './harness.ts';

/** What a workspace starts as: the fixture folder, and for a coding CLI its harness and a repository. */
export async function makeTemplate(fixture?: string, harness?: WorkspaceHarness): Promise<TemporaryFolder> {
  const template = await temporaryFolder();
  try {
    if (fixture) {
      const real = await realpath(fixture);
      const admits = (file: string) => harness?.admits(file, real) ?? true;
      await copyInto(template.path, real, { admits, linksWithin: real });
    }
    if (harness) {
      // The harness is what is being measured, so its files replace the fixture's.
      for (const file of harness.files) await copyInto(join(template.path, file), join(harness.root, file), harness);
      await commitAll(template.path);
    }
    return template;
  } catch (error) {
    await template.remove();
    throw error;
  }
}
