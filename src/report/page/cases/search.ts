import type { Attempt } from '../../../core/attempt.ts';
import type { Row } from '../../../core/report.ts';
import { readableText } from '../../../text/plain-text.ts';
import type { Address } from '../address.ts';
import { readEntries } from '../data.ts';
import type { PageEntry } from '../html.ts';
import { listSides } from '../sides.ts';

/** A text that can be found, and the attempt that has it. */
export interface Passage {
  label: string;
  text: string;
  target: Address;
}

/** Returns a pattern for each word, and for each phrase in double quotes. */
export function parseQuery(query = ''): RegExp[] {
  const terms = [...query.matchAll(/"([^"]+)"|[^\s"]+/g)].map(([word, phrase]) => (phrase ?? word).trim());
  const toPattern = (term: string) => term.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, '\\s+');
  return terms.filter(Boolean).map((term) => new RegExp(toPattern(term), 'i'));
}

function listTexts(attempt: Attempt, entry: PageEntry | undefined): Record<string, (string | undefined)[]> {
  const { transcript, grade } = entry ?? {};
  const { turns = [], tool_calls: calls = [], messages = [] } = transcript ?? {};
  const results = [...(grade?.checks ?? []), ...(grade?.judgement?.items ?? [])];
  return {
    Prompt: [entry?.prompt, attempt.failed_turn?.prompt, ...turns.map(({ prompt }) => prompt)],
    Answer: [(transcript ?? attempt).answer, attempt.failed_turn?.reply, JSON.stringify(transcript?.output)],
    Tool: [...Object.keys(attempt.tools ?? {}), ...calls.map(({ name }) => name)],
    Grading: [attempt, ...results].flatMap(({ criterion, reason }) => [criterion, reason]),
    'Tool call': calls.flatMap((call) => [JSON.stringify(call.arguments), call.result]),
    Message: messages.map(({ text }) => text),
    Attachment: turns.flatMap(({ attachments = [] }) => attachments.map(({ file }) => file)),
    Diff: [transcript?.diff?.patch],
  };
}

/** Attempts repeat most of their texts, so each text is kept only once. The attempts that are shown first come first. */
function collectPassages(row: Row): Passage[] {
  const passages = new Map<string, Passage>();
  const { head, others } = listSides(row, readEntries(row));
  for (const { harness, attempts, typical, entries } of [head, ...others]) {
    for (const attempt of new Set(typical && [typical, ...attempts])) {
      const number = String(attempt.number);
      const target = harness === 'head' ? { attempt: number } : { against: harness, against_attempt: number };
      for (const [label, texts] of Object.entries(listTexts(attempt, entries.get(attempt.number)))) {
        for (const text of texts) {
          if (text && !passages.has(text)) passages.set(text, { label, text: readableText(text), target });
        }
      }
    }
  }
  return [...passages.values()];
}

const passagesByRow = new Map<Row, Passage[]>();

/** The transcripts are parsed by the first search, so that a large page opens quickly. */
function getPassages(row: Row): Passage[] {
  const passages = passagesByRow.get(row) ?? collectPassages(row);
  passagesByRow.set(row, passages);
  return passages;
}

const listUnnamed = ({ id, category, agent = '' }: Row, patterns: RegExp[]) =>
  patterns.filter((pattern) => ![id, category, agent].some((name) => pattern.test(name)));

/** Every word must be somewhere in the case, but they need not be in the same text. */
export const matchesQuery = (row: Row, patterns: RegExp[]): boolean =>
  listUnnamed(row, patterns).every((pattern) => getPassages(row).some(({ text }) => pattern.test(text)));

/** Finds one text with all the words, or else a text for each word. There is none if the case's names alone match. */
export function findPassages(row: Row, patterns: RegExp[]): Passage[] {
  const wanted = listUnnamed(row, patterns);
  if (wanted.length === 0) return [];
  const findWith = (all: RegExp[]) => getPassages(row).find(({ text }) => all.every((pattern) => pattern.test(text)));
  const whole = findWith(wanted);
  return whole ? [whole] : [...new Set(wanted.flatMap((pattern) => findWith([pattern]) ?? []))];
}
