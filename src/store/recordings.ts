import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { brotliCompress, brotliDecompress, constants, crc32 } from 'node:zlib';
import type { RunRecording } from '../core/recording.ts';
import { writeFileAtomic } from '../system/files/write.ts';
import { defineFormat } from './format.ts';

/** Models change under their names, so an older reply says too little about today. */
export const recordingLifeMs = 7 * 86_400_000;

/** The most that one run's recording may unpack to. */
export const mostRecordingBytes = 200 * 2 ** 20;

export const recordingExtension = '.json.br';

const recordingFormat = defineFormat('recording', { name: 'recording', version: 1, fix: 'Delete the file.' });

/** The file has each part once, and names it under these keys by its place in that list. */
const partKeys = ['request', 'ending'];

/** A coding CLI repeats its instructions at distances that gzip does not reach. */
const packing = { params: { [constants.BROTLI_PARAM_QUALITY]: 4, [constants.BROTLI_PARAM_LGWIN]: 24 } };

/** The file has three lines: a checksum of the other two, which Brotli lacks, the parts, and the recording. */
export async function writeRecording(file: string, recording: RunRecording): Promise<void> {
  const places = new Map<string, number>();
  const toPlace = (part: string) => places.get(part) ?? places.set(part, places.size).size - 1;
  const text = JSON.stringify(recording, (key, value) =>
    partKeys.includes(key) && Array.isArray(value) && value.every((part) => typeof part === 'string')
      ? { '@parts': value.map(toPlace) }
      : value,
  );
  const lines = `${JSON.stringify([...places.keys()])}\n${text}`;
  await writeFileAtomic(file, await promisify(brotliCompress)(`${crc32(lines)}\n${lines}`, packing));
}

/** Rejects if the file is damaged, too large or from a newer release. */
export async function readRecording(file: string): Promise<RunRecording> {
  const whole = await promisify(brotliDecompress)(await readFile(file), { maxOutputLength: mostRecordingBytes });
  const start = whole.indexOf('\n');
  const bytes = whole.subarray(start + 1);
  if (whole.toString('utf8', 0, start) !== String(crc32(bytes))) throw new Error('it is damaged');
  const end = bytes.indexOf('\n');
  const parts: string[] = JSON.parse(bytes.toString('utf8', 0, end));
  const recording = JSON.parse(bytes.toString('utf8', end), (key, value) =>
    partKeys.includes(key) && value?.['@parts'] ? value['@parts'].map((place: number) => parts[place]) : value,
  );
  if (recordingFormat.matches(recording)) return recording;
  throw new Error('it is not a recording that this release can read');
}

/** Lists a folder's recordings, with the one to try first at the start. A run's name sorts by time. */
export async function listRecordings(folder: string): Promise<string[]> {
  const names = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith(recordingExtension));
  return names
    .toSorted()
    .toReversed()
    .map((name) => join(folder, name));
}

export async function removeOldRecordings(folder: string): Promise<void> {
  for (const file of await listRecordings(folder)) {
    if ((await stat(file)).mtimeMs < Date.now() - recordingLifeMs) await rm(file, { force: true });
  }
}
