import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { generateX25519Identity, identityToRecipient } from 'age-encryption';
import { requireConfig } from '../../suite/config.ts';
import { publicKeyFile } from '../../suite/holdout/age.ts';
import { messageOf, UsageError } from '../../suite/problems.ts';
import { writeWhole } from '../../suite/stored.ts';
import type { Session } from '../session.ts';

/** Writes the suite's public key, and the secret key to `keyFile` if one is named. Neither is ever overwritten. */
export async function keygen({ root, evals }: Session, keyFile?: string): Promise<{ file: string; secret: string }> {
  requireConfig(root, evals);
  const file = publicKeyFile(evals);
  if (existsSync(join(root, file))) {
    const fix =
      'To change keys, delete this file first. Hold-outs that are already sealed still need the old secret key.';
    throw new UsageError({ file, message: 'The suite already has a key.', fix });
  }
  const secret = await generateX25519Identity();
  const recipient = await identityToRecipient(secret);
  if (keyFile) {
    await writeFile(resolve(root, keyFile), `# public key: ${recipient}\n${secret}\n`, {
      flag: 'wx',
      mode: 0o600,
    }).catch((error) => {
      throw new UsageError({
        file: keyFile,
        message: messageOf(error),
        fix: 'Name a new file, outside the repository.',
      });
    });
  }
  await writeWhole(join(root, file), `${recipient}\n`);
  return { file, secret };
}
