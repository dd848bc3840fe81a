import type { Difference, Sender } from '../../core/recording.ts';
import { toMapping } from '../../text/values.ts';
import { copyMarks, type NoiseMatcher } from './noise.ts';
import { getPartName, listLeaves, readPart } from './parts.ts';

// Says in words where a replay left its recording. This only explains a difference, and never decides that there is none.

const limits = { places: 3, lines: 6, lineLength: 200, context: 60 };

const endingPlaces: Record<string, string> = {
  answer: 'the answer',
  output: 'the structured output',
  calls: 'the tool calls and their results',
  state: 'the end state',
  files: 'the changed files',
  hooks: 'what hooks blocked',
  stop: 'why the agent stopped',
  error: "the agent's error",
  results: 'the results of the checks',
};

function nameRequestPlace(name: string, value: unknown): string {
  const leaves = listLeaves(value);
  const find = (key: string) => leaves.find(([own]) => own === key)?.[1];
  const role = toMapping(value).role;
  if (/^(system|instructions|systemInstruction)$/.test(name) || role === 'system' || role === 'developer')
    return 'the system prompt';
  if (name === 'tools') return find('name') ? `the description of the tool ${find('name')}` : 'the tools';
  if (name === 'model') return 'the model';
  if (name.startsWith('@')) return name === '@path' ? "the request's address" : `the header ${name.slice(1)}`;
  if (!/^(messages|input|contents)$/.test(name)) return `the setting ${name}`;
  if (role === 'tool' || /"(tool_result|function_call_output|functionResponse)"/.test(JSON.stringify(value)))
    return "a tool's result";
  return role === 'assistant' || role === 'model' ? "the agent's earlier message" : 'the prompt';
}

/** A text is shown as its own lines, and any other value with its key. */
const listLines = (part: string): string[] =>
  listLeaves(readPart(part)).flatMap(([key, value]) =>
    typeof value === 'string' ? value.split('\n') : [key, value].filter((each) => each !== '').join(': '),
  );

/** Takes one copy of each line that the other side has too. */
function omitShared(lines: string[], others: string[]): string[] {
  const left = new Map<string, number>();
  for (const line of others) left.set(line, (left.get(line) ?? 0) + 1);
  return lines.filter((line) => {
    const count = left.get(line) ?? 0;
    left.set(line, count - 1);
    return count <= 0;
  });
}

function cutLines(lines: string[], others: string[]): string[] {
  return lines.slice(0, limits.lines).map((line, index) => {
    const other = others[index] ?? '';
    let same = 0;
    while (same < line.length && line[same] === other[same]) same += 1;
    const start = line.length > limits.lineLength ? Math.max(0, same - limits.context) : 0;
    const end = start + limits.lineLength;
    return `${start > 0 ? '…' : ''}${line.slice(start, end)}${end < line.length ? '…' : ''}`;
  });
}

type IsSame = (before: string, now: string) => boolean;

function diffLines(before: string[], now: string[], isSame: IsSame): Omit<Difference, 'place'> {
  let [removed, added] = [omitShared(before, now), omitShared(now, before)];
  if (removed.length + added.length === 0) {
    const moved = before.findIndex((line, index) => line !== now[index]);
    [removed, added] = moved < 0 ? [[], []] : [before.slice(moved, moved + 2), now.slice(moved, moved + 2)];
  }
  const first = (lines: string[]) => lines.slice(0, 10 * limits.lines);
  const [gone, come] = [
    first(removed).filter((line) => !first(added).some((other) => isSame(line, other))),
    first(added).filter((line) => !first(removed).some((other) => isSame(other, line))),
  ];
  return { removed: cutLines(gone, come), added: cutLines(come, gone) };
}

/** `sender` is unset for the parts of an ending. */
export function describeDifferences(
  recorded: string[],
  sent: string[],
  noise: NoiseMatcher,
  sender?: Sender,
): Difference[] {
  const isSame: IsSame = (before, now) => noise.match([before], [now]) !== undefined;
  const gone = recorded.filter((part) => !sent.some((other) => isSame(part, other)));
  const come = sent.filter((part) => !recorded.some((other) => isSame(other, part)));
  if (gone.length + come.length === 0) {
    const moved = recorded.findIndex((part, index) => !isSame(part, sent[index] ?? ''));
    gone.push(...recorded.slice(moved, moved + 1));
    come.push(...sent.slice(moved, moved + 1));
  }
  const owner = sender === 'judge' ? 'the judge' : sender === 'user' ? 'the simulated user' : undefined;
  const namePlace = (part: string) => {
    const name = getPartName(part).replace('[]', '');
    const place = sender ? nameRequestPlace(name, readPart(part)) : (endingPlaces[name] ?? name);
    return owner ? `${place} of ${owner}` : place;
  };
  const linesAt = (parts: string[], place: string) =>
    parts.filter((part) => namePlace(part) === place).flatMap(listLines);
  // The results of the checks are digests, and follow from any other difference.
  const places = [...new Set([...gone, ...come].map(namePlace))];
  const shown = places.filter((place) => place !== endingPlaces.results).slice(0, limits.places);
  if (shown.length === 0) return places.map((place) => ({ place, removed: [], added: [] }));
  const mark = copyMarks(gone);
  const isSameLine: IsSame = (before, now) => isSame(mark(before), now);
  return shown.map((place) => ({ place, ...diffLines(linesAt(gone, place), linesAt(come, place), isSameLine) }));
}
