import { readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { armor, Decrypter, Encrypter } from 'age-encryption';
import { UsageError } from '../core/errors.ts';
import { readText } from '../system/files/read.ts';
import { defineFormat, isNewerFormat, upgradeFix } from './format.ts';
import type { SealedCase } from './stored-types.ts';

const sealedFormat = defineFormat('sealedCase', {
  name: 'sealed hold-out',
  version: 1,
  fix: 'Seal it with `passbar holdout seal`.',
});

export const publicKeyPath = (dir: string): string => posix.join(dir, 'holdouts/public-key.txt');

/** Key files are in age's own format, which has one key or one comment on each line. */
const parseKeyFile = (text: string) =>
  text
    .split('\n')
    .map((line, index) => ({ key: line.trim(), line: index + 1 }))
    .filter(({ key }) => key !== '' && !key.startsWith('#'));

/** Returns a function that encrypts to the suite's public keys. Its result is text, which git cannot damage. */
export async function createSealer(root: string, dir: string): Promise<(sealed: SealedCase) => Promise<string>> {
  const file = publicKeyPath(dir);
  const keys = parseKeyFile((await readText(join(root, file))) ?? '');
  if (keys.length === 0) {
    throw new UsageError({ file, message: 'The suite has no public key.', fix: 'Run `passbar holdout keygen`.' });
  }
  const encrypter = new Encrypter();
  for (const { key, line } of keys) {
    try {
      encrypter.addRecipient(key);
    } catch {
      // The line is not shown, because it may be the secret key, pasted in the wrong place.
      throw new UsageError({
        file,
        line,
        message: 'This is not a public key.',
        fix: 'Give the key that starts `age1`.',
      });
    }
  }
  return async (sealed) => armor.encode(await encrypter.encrypt(`${JSON.stringify(sealed, null, 2)}\n`));
}

const keyFix = 'Give the secret key as `holdout-key`, PASSBAR_HOLDOUT_KEY or --key-file.';

/** Returns a function that opens a sealed file. No error quotes the key or the sealed content. */
export function createOpener(secret: string | undefined): (path: string) => Promise<SealedCase> {
  const keys = parseKeyFile(secret ?? '');
  if (keys.length === 0) throw new UsageError({ message: 'There is no hold-out key.', fix: keyFix });
  const decrypter = new Decrypter();
  try {
    for (const { key } of keys) decrypter.addIdentity(key);
  } catch {
    throw new UsageError({ message: 'The hold-out key is not an age secret key.', fix: keyFix });
  }

  return async (path) => {
    const bytes = await readFile(path);
    let text: string;
    try {
      const binary = bytes.toString('latin1', 0, 18) === 'age-encryption.org';
      text = await decrypter.decrypt(binary ? bytes : armor.decode(bytes.toString()), 'text');
    } catch (error) {
      if (String(error).includes('no identity matched')) {
        throw new UsageError({ message: 'The hold-out key is not the one that they were sealed to.', fix: keyFix });
      }
      throw new UsageError({ message: 'A sealed file is damaged.', fix: 'Restore it from git.' });
    }
    return parseSealedCase(text);
  };
}

/** The messages of the JSON parser and of the validator would quote the content, so neither is passed on. */
function parseSealedCase(text: string): SealedCase {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    // The error below covers this too.
  }
  if (sealedFormat.matches(value)) return value;
  throw new UsageError(
    isNewerFormat(sealedFormat, value)
      ? { message: 'A sealed file has a newer format than this passbar reads.', fix: upgradeFix }
      : { message: `A file was decrypted, but it is not a valid ${sealedFormat.name}.`, fix: sealedFormat.fix },
  );
}
