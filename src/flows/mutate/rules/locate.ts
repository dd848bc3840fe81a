import { findLine } from './rule.ts';

// Finds where a text that was sent to a model stands in the source, which may wrap, quote and escape it, and fill in values.

export interface Source {
  file: string;
  text: string;
}

export interface Location {
  file: string;
  line: number;
  /** The share of the text's pairs of words that stand there. */
  share: number;
}

/** An escape, or the prefix of a Python string, would stick to a word. Spaces replace them, so that the offsets stay true. */
const splitWords = (text: string) => [
  ...text
    .replace(/\\[nrt]|(?<=^|[\s(=,[])(?:[fr]|fr|rf)(?=["'])/g, (found) => ' '.repeat(found.length))
    .matchAll(/[\p{L}\p{N}]+|[.!?。！？{%]/gu),
];

const listPairs = (words: string[]) => words.slice(1).map((word, index) => `${words[index]} ${word}`);

/** The names of placeholders make a text longer in the source. */
const slack = 12;

/** Returns a function that finds a text's best place. Of equal places, the one in the earliest source wins. */
export function openSources(sources: Source[]): (text: string) => Location | undefined {
  const split = sources.map((source) => {
    const found = splitWords(source.text);
    const words = found.map(([word]) => word);
    return { ...source, offsets: found.map(({ index }) => index), words, pairs: listPairs(words) };
  });

  return (text) => {
    const own = splitWords(text).map(([word]) => word);
    const wanted = new Set(own.length > 1 ? listPairs(own) : own);
    let best: (Location & { length: number }) | undefined;
    for (const { file, text: source, offsets, words, pairs } of split) {
      const parts = own.length > 1 ? pairs : words;
      for (const [start, part] of parts.entries()) {
        if (!wanted.has(part)) continue;
        const near = parts.slice(start, start + own.length + slack);
        const places = [...wanted].map((each) => near.indexOf(each)).filter((place) => place >= 0);
        const [share, length] = [places.length / wanted.size, Math.max(...places)];
        // Most of a text may be a value that is filled in, as in `Today is ${date}`.
        const same = own.findIndex((word, index) => word !== words[start + index]);
        if (share <= 0.5 && !(same > 1 && /[{%]/.test(words[start + same] ?? ''))) continue;
        if (!best || share > best.share || (share === best.share && file === best.file && length < best.length))
          best = { file, line: findLine(source, offsets[start] ?? 0), share, length };
      }
    }
    return best;
  };
}
