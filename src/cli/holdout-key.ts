import { resolve } from 'node:path';
import { Option } from '@commander-js/extra-typings';
import type { Session } from '../flows/session.ts';
import { UsageError } from '../suite/problems.ts';

export const keyFileOption = () =>
  new Option('--key-file <file>', 'a file that holds the hold-out key (default: PASSBAR_HOLDOUT_KEY)');

export async function withKeyFile(session: Session, file: string | undefined): Promise<Session> {
  if (file === undefined) return session;
  const { readText } = await import('../suite/stored.ts');
  const key = await readText(resolve(session.root, file));
  if (key !== undefined) return { ...session, env: { ...session.env, PASSBAR_HOLDOUT_KEY: key } };
  throw new UsageError({ file, message: 'There is no such file.', fix: 'Name the file that holds the secret key.' });
}
