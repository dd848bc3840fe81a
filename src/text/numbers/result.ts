import { prepareNumbers, readNumbers } from './find.ts';

const citation = /(?<=[^\s=:])[ \t]?\[\^?\d{1,2}\]|^\[\^?\d{1,2}\]:? .*/gm;
const stepLabel = /\b(?:step|part|option) \d{1,2}\b/gi;
const sentenceEnd = /\n|(?<=[.!?]\*{0,2})(?<!\b(?:Rs|Rp|kr|No|Mr|Mrs|Dr|approx)\.) (?=[*(]*\p{Lu})|(?<=。)/u;
/** An offer, a question or a note that follows the result. */
const aside =
  /^\W*(?:let me know|if you|feel free|i (?:hope|can|could)\b|happy to|hope |please|note\b|p\.?s\b|sources?\b|confidence\b)|\?\W*$/i;
const announcement =
  /\\boxed\{|^#### (?=\S+$)|^A: |\b(?:answer|final result)\**(?: is\b| would be\b|:| =)|^\W*result\**:|答案[是为:]/i;
const correction = /\b(?:actually|wait|correction|sorry|mistake|instead|however)\b/i;
const denied = /(?:\bnot|n't|\brather than|\binstead of) \**\p{Sc}?-?\d[\d.,]*/giu;
const hedge = /\d\** or \**\p{Sc}?-?\d/u;
/** These numbers describe the result, as in "18 eggs in 7 days" and "3 of the 20 orders". */
const circumstance =
  /\b(?:in|for|after|over|from|across|on|at|with|per|every|each|(?<=\d[^\d]{0,20})(?<!total )of) (?:(?:the|all|his|her|their|those|these) )*\d[\d.,]*/gi;

const hasNumber = (text: string) => readNumbers(text).length > 0;

/** Bold text that ends in a colon is a label. */
const listMarked = (text: string): number[] =>
  [...text.matchAll(/\\boxed\{([^{}]*)\}|\*\*([^*]*)\*\*(:?)/g)]
    .filter(([all]) => !/:\*\*$|:$/.test(all))
    .flatMap(([, boxed, bold]) => readClause(boxed ?? bold ?? '', false) ?? []);

/** After an equals sign or an announcement, the result comes first. Otherwise a clause ends on it. */
function readClause(clause: string, isAnnounced: boolean): number | undefined {
  const text = [clause.replace(/\([^()]*\)/g, ' '), clause].find(hasNumber) ?? '';
  const sides = text.split('=').filter(hasNumber);
  const side = sides.at(-1) ?? '';
  const conclusion =
    side.split(/\b(?:so|therefore|thus|leaving|which is|for a total|but)\b/i).findLast(hasNumber) ?? '';
  const numbers = readNumbers([conclusion.replace(circumstance, ' '), conclusion].find(hasNumber) ?? '');
  return (isAnnounced || sides.length > 1) && side.startsWith(conclusion) ? numbers[0] : numbers.at(-1);
}

const readSentence = (sentence: string, isAnnounced = false): number | undefined =>
  hedge.test(sentence) ? undefined : (listMarked(sentence).at(-1) ?? readClause(sentence, isAnnounced));

/** Returns the number that a text gives as its result, as opposed to those of its steps and remarks. */
export function findFinalNumber(original: string): number | undefined {
  const text = prepareNumbers(original.replace(citation, '')).replace(stepLabel, '').replace(denied, '');
  // A label such as "Answer:" may have its value on the next line.
  const all = text
    .replace(/(?<=\banswer(?: is)?\**:\**)\s+/gi, ' ')
    .split(sentenceEnd)
    .filter(hasNumber);
  const stated = all.filter((sentence) => !aside.test(sentence));
  const sentences = stated.length > 0 ? stated : all;

  const marked = new Set(sentences.flatMap(listMarked));
  const announced = sentences.findLastIndex((sentence) => announcement.test(sentence));
  const place =
    announced < 0 && marked.size === 1 ? sentences.findLastIndex((one) => listMarked(one).length) : announced;
  const chosen = sentences[place];
  if (!chosen || sentences.slice(place + 1).some((later) => correction.test(later))) {
    return readSentence(sentences.at(-1) ?? '');
  }
  const rest = chosen.slice(Math.max(0, chosen.search(announcement))).replace(/^answer\**:\*\*/i, '');
  return hasNumber(rest) ? readSentence(rest, announced >= 0) : readSentence(chosen);
}
