import { readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { armor, Decrypter, Encrypter } from 'age-encryption';
import { UsageError } from '../core/errors.ts';
import type { RawCase } from '../suite/cases/schema.ts';
import { readText } from '../system/files/read.ts';
import { refuseNewerFormat } from './format.ts';

export type PackedFile = ({ text: string } | { base64: string }) & { executable?: true };

/** What a sealed file holds, as JSON: one case as it was written, and the files that it reads, by path. */
export interface SealedCase {
  format: 1;
  case: RawCase;
  files: Record<string, PackedFile | { link: string }>;
}

export const publicKeyPath = (dir: string): string => posix.join(dir, 'holdouts/public-key.txt');

/** Key files are age's own: a key a line, and comments. */
const keyLines = (text: string) =>
  text
    .split('\n')
    .map((line, index) => ({ key: line.trim(), line: index + 1 }))
    .filter(({ key }) => key !== '' && !key.startsWith('#'));

/** Returns a function that encrypts to the suite's public keys. Its result is text, which git cannot damage. */
export async function createSealer(root: string, dir: string): Promise<(parcel: SealedCase) => Promise<string>> {
  const file = publicKeyPath(dir);
  const keys = keyLines((await readText(join(root, file))) ?? '');
  if (keys.length === 0) {
    throw new UsageError({ file, message: 'The suite has no public key.', fix: 'Run `passbar holdout keygen`.' });
  }
  const encrypter = new Encrypter();
  for (const { key, line } of keys) {
    try {
      encrypter.addRecipient(key);
    } catch {
      // The line is not shown: it may be the secret key, pasted in the wrong place.
      throw new UsageError({
        file,
        line,
        message: 'This is not a public key.',
        fix: 'Give the key that starts `age1`.',
      });
    }
  }
  return async (parcel) => armor.encode(await encrypter.encrypt(`${JSON.stringify(parcel, null, 2)}\n`));
}

const keyFix = 'Give the secret key as `holdout-key`, PASSBAR_HOLDOUT_KEY or --key-file.';

/** Returns a function that opens a sealed file. No error of either holds any of the key or of what is sealed. */
export function createOpener(secret: string | undefined): (path: string) => Promise<SealedCase> {
  const keys = keyLines(secret ?? '');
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
    return parcelOf(text);
  };
}

function parcelOf(text: string): SealedCase {
  let parcel: Partial<SealedCase> | undefined;
  try {
    parcel = JSON.parse(text);
  } catch {
    // The parser's message would quote the text.
  }
  refuseNewerFormat(parcel?.format, 'A sealed file');
  if (parcel?.format === 1 && parcel.case && parcel.files) return parcel as SealedCase;
  throw new UsageError({ message: 'A sealed file holds no case.', fix: 'Seal it with `passbar holdout seal`.' });
}
