import { splitNames } from '../../baseline/approvals.ts';

/** The person who commented gets this message as a reply, and nothing is recorded. */
export class Refusal extends Error {
  /** This line is shown ready to copy. */
  readonly command: string | undefined;

  constructor(message: string, command?: string) {
    super(message);
    this.command = command;
  }
}

export interface Command {
  suite: string | undefined;
  /** The names, a colon and the note. */
  text: string;
}

/** A quoted line, or a mention within a sentence, is not meant for passbar. */
export const isAddressed = (body: string): boolean => /^ *\/passbar(\s|$)/im.test(body);

export function parseCommand(body: string): Command {
  const [, suite, text] = /^\/passbar +(?:(\S.*?) +)??accept(?=[\s:]|$)([\s\S]*)/i.exec(body.trim()) ?? [];
  if (text !== undefined) return { suite, text: text.replaceAll('\r\n', '\n') };
  throw new Refusal('Start the comment with this command:', '/passbar accept NAME, NAME: WHY');
}

const longestNote = 2000;

/** A name may contain a colon, so the note starts after the first one that leaves only known names before it. */
export function splitNote({ text }: Command, known: string[]): { names: string; note: string } {
  const [line = ''] = text.split('\n');
  const colons = [...line.matchAll(/:/g)].map(({ index }) => index);
  const spaced = colons.filter((at) => !line[at + 1]?.trim());
  const isKnown = (at: number) => splitNames([line.slice(0, at)], new Set(known)).every((name) => known.includes(name));
  const end = spaced.find(isKnown) ?? colons.find(isKnown) ?? spaced[0] ?? line.length;
  const note = text.slice(end + 1).trim();
  if (note.length > longestNote) throw new Refusal(`Shorten the note to ${longestNote} characters.`);
  // The check's comment prints this word where the note belongs.
  return { names: line.slice(0, end).trim(), note: /^\W*why\W*$/i.test(note) ? '' : note };
}
