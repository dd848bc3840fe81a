import { createHash } from 'node:crypto';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Attachment } from '../../core/agent.ts';
import type { CliEnvironment } from './launcher.ts';

/** Only for a home in which no agent has run yet. What is not text is written as JSON. */
export async function writeHomeFiles({ home }: CliEnvironment, files: Record<string, string | object>): Promise<void> {
  for (const [file, content] of Object.entries(files)) {
    await mkdir(dirname(join(home, file)), { recursive: true });
    await writeFile(join(home, file), typeof content === 'string' ? content : JSON.stringify(content));
  }
}

/** Returns the paths at which the CLI finds a turn's files. They are in its requests, so they are the same in every attempt. */
export async function saveAttachments({ home, inside }: CliEnvironment, attachments: Attachment[] = []) {
  const paths: string[] = [];
  for (const { name, data } of attachments) {
    const folder = `attachment-${createHash('sha256').update(name).update(data).digest('hex').slice(0, 8)}`;
    // The agent can write to its home folder, so the path might be a link by now.
    await rm(join(home, folder), { recursive: true, force: true });
    await mkdir(join(home, folder));
    await writeFile(join(home, folder, name), data, { encoding: 'base64', flag: 'wx' });
    paths.push(join(inside.home, folder, name));
  }
  return paths;
}
