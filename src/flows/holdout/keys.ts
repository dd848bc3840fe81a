import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { generateX25519Identity, identityToRecipient } from 'age-encryption';
import { readBaseline } from '../../baseline/format.ts';
import { errorMessage, UsageError } from '../../core/errors.ts';
import type { Session } from '../../core/session.ts';
import type { Counts } from '../../core/tally.ts';
import { publicKeyPath } from '../../store/sealed.ts';
import { requireConfig } from '../../suite/config/config.ts';
import { listSealedFiles } from '../../suite/holdouts/inventory.ts';
import { listHoldoutNames, openHoldouts } from '../../suite/holdouts/open.ts';
import { loadSuite } from '../../suite/load.ts';
import { writeFileAtomic } from '../../system/files/write.ts';

/** Writes the suite's public key, and the secret key to `keyFile` if one is named. Neither is ever overwritten. */
export async function generateKeys(
  { root, evals }: Session,
  keyFile?: string,
): Promise<{ file: string; secret: string }> {
  requireConfig(root, evals);
  const file = publicKeyPath(evals);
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
        message: errorMessage(error),
        fix: 'Name a new file, outside the repository.',
      });
    });
  }
  await writeFileAtomic(join(root, file), `${recipient}\n`);
  return { file, secret };
}

export interface ListedHoldout {
  name: string;
  sealed: boolean;
  baseline?: Counts;
}

/** Needs no key. Given one, it also proves that every sealed file opens. */
export async function listHoldouts({ root, evals, env }: Session): Promise<ListedHoldout[]> {
  const suite = await loadSuite(root, evals);
  if (env.PASSBAR_HOLDOUT_KEY) {
    const { errors, close } = await openHoldouts(suite, env.PASSBAR_HOLDOUT_KEY);
    await close();
    if (errors[0]) throw errors[0];
  }
  const sealed = listSealedFiles(suite);
  const baseline = await readBaseline(root, suite.dir);
  return (await listHoldoutNames(suite)).map((name) => ({
    name,
    sealed: sealed.has(name),
    baseline: baseline?.holdouts[name],
  }));
}
