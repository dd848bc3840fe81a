import { mkdtemp, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Attachment } from '../../core/agent.ts';
import type { CliEnvironment } from './launcher.ts';

/** Writes a turn's files to the home folder, and returns the paths at which the CLI finds them. */
export const saveAttachments = ({ home, inside }: CliEnvironment, attachments: Attachment[] = []): Promise<string[]> =>
  Promise.all(
    attachments.map(async ({ name, data }) => {
      // The agent can write to its home folder, so a path that it could guess might be a link by now.
      const folder = await mkdtemp(join(home, 'attachment-'));
      await writeFile(join(folder, name), data, 'base64');
      return join(inside.home, basename(folder), name);
    }),
  );
