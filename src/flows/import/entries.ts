import type { Case } from '../../core/case.ts';
import { digest } from '../../system/files/digest.ts';
import { slugify } from '../../text/names.ts';
import { normalizeText } from '../../text/wording.ts';
import type { ImportedCase, ImportSource } from './formats/importer.ts';
import type { ReadSource } from './formats/registry.ts';

/** A case on its way from a source into the suite. */
export interface Entry extends ImportedCase {
  source: ImportSource;
  id: string;
  /** It is unset while the case is still to be written. */
  status?: 'left out' | 'repeated' | 'kept' | 'over the limit';
}

export function leaveOut(entry: Entry, reason: string): void {
  entry.status = 'left out';
  entry.source.note(entry.place, `The case is left out. ${reason}`, true);
}

export function markRepeated(entry: Entry): void {
  entry.status = 'repeated';
  entry.source.note(entry.place, 'Another case asks and checks exactly the same, so the two are imported as one.');
}

export const listPending = (entries: Entry[]): Entry[] => entries.filter(({ status }) => !status);

/** An editor that changes only spaces or the encoding of accents must not change an id. */
const digestLoosely = (value: unknown) =>
  digest(JSON.parse(JSON.stringify(value), (_, part) => (typeof part === 'string' ? normalizeText(part) : part)));

/** A check on a secret would look for the word that replaces it, so it is dropped. */
function redactCase(imported: ImportedCase, source: ImportSource, redact: <T>(value: T) => T): ImportedCase {
  const { files, assertions, ...texts } = imported;
  const isChanged = (value: unknown) => JSON.stringify(redact(value)) !== JSON.stringify(value);
  if (isChanged([texts.keys, texts.agent]))
    source.note(imported.place, 'A key or a secret in the case was replaced with [redacted].');
  const lost = 'The assertion contains a key or a secret, which is never written into a case.';
  return {
    ...redact(texts),
    files,
    assertions: assertions.map((one) => (isChanged(one.keys) ? { place: one.place, label: '', lost } : redact(one))),
  };
}

/**
 * Gives each case the first of three ids that no other case wants: the source's name for it, its first words with a hash
 * of what it asks, and those words with a hash of all of it. So an id never depends on the order of the cases.
 */
export function listEntries(sources: ReadSource[], existing: Case[], redact: <T>(value: T) => T): Entry[] {
  const seen = new Set<string>();
  const uses = new Map<string, number>();
  const drafts = sources.flatMap(({ source, cases }) =>
    cases.map((imported) => {
      const entry: Entry = { ...redactCase(imported, source, redact), source, id: '' };
      const { name, title, identity, keys, assertions, agent } = entry;
      const whole = digest([name, identity, keys, agent, assertions.map((one) => one.keys ?? one.label)]);
      const ids = [name ?? [], `${slugify(title)}-${digestLoosely(identity).slice(0, 8)}`].flat();
      if (seen.has(whole)) markRepeated(entry);
      else for (const id of ids) uses.set(id, (uses.get(id) ?? 0) + 1);
      seen.add(whole);
      return { entry, ids, last: `${slugify(title)}-${whole.slice(0, 12)}` };
    }),
  );
  const origins = new Map(existing.map(({ id, sharedId = id, origin = '' }) => [sharedId, origin]));
  return drafts.map(({ entry, ids, last }) => {
    // A case of the suite keeps its id only if an earlier import of the same file wrote it.
    const isFree = (id: string) => uses.get(id) === 1 && (origins.get(id)?.startsWith(`${entry.place.file}:`) ?? true);
    return Object.assign(entry, { id: ids.find(isFree) ?? last });
  });
}

/** Keeps the cases with the lowest hashes. That is a fair sample, and a higher limit later only adds to it. */
export function applyLimit(entries: Entry[], limit: number | undefined): void {
  const ranked = (limit ? listPending(entries) : []).map((entry) => ({ entry, rank: digest(entry.id) }));
  for (const { entry } of ranked.sort((a, b) => (a.rank < b.rank ? -1 : 1)).slice(limit))
    entry.status = 'over the limit';
}
