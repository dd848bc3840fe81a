import { messageOf, UsageError } from '../core/errors.ts';

const newestFormat = 1;

function parseJson(text: string, file: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const line = text.slice(0, position ? Number(position) : undefined).split('\n').length;
    throw new UsageError({
      file,
      line,
      message: `This is not valid JSON: ${messageOf(error)}`,
      fix: 'Restore the file.',
    });
  }
}

export function refuseNewerFormat(format: unknown, file: string): void {
  if (typeof format !== 'number' || format <= newestFormat) return;
  const message = `This file has format ${format}, and this passbar reads up to format ${newestFormat}.`;
  throw new UsageError({ file, message, fix: 'Please upgrade passbar.' });
}

/** Reads a file that passbar wrote. */
export function parseStored<T>(text: string, file: string): T {
  const value = parseJson(text, file) as { format?: unknown } | null;
  refuseNewerFormat(value?.format, file);
  if (value?.format !== newestFormat) {
    throw new UsageError({ file, message: 'There is no `format` number.', fix: 'Name a file that passbar wrote.' });
  }
  return value as T;
}
