import { memoize } from '../../core/memoize.ts';
import { temporaryName } from '../../system/reaper/reaper.ts';
import { escapeRegex } from '../../text/pattern.ts';

// Two parts are the same if they differ only in what is known to be noise. Nothing here asks how alike two texts are.

/** A learned token stands in a recorded part between these marks, with a second sample. JSON never has them unescaped. */
const [open, middle, close] = ['\x01', '\x02', '\x03'];
const learnedToken = `${open}(?<token>[^${middle}]*)${middle}(?<sample>[^${close}]*)${close}`;

export const markNoise = (token: string, sample: string): string => `${open}${token}${middle}${sample}${close}`;

export const withoutMarks = (part: string): string => part.replace(new RegExp(learnedToken, 'g'), '$<token>');

/** A token is one word, or several that are joined as in a date or an id. */
const joinWords = (word: string) => `${word}(?:[-.:+]+${word})*`;

/** Returns a function that marks, in one line of these parts, the tokens that they have marked. */
export function copyMarks(parts: string[]): (line: string) => string {
  const found = parts.flatMap((part) => [...part.matchAll(new RegExp(learnedToken, 'g'))]);
  const marks = new Map(found.map(([mark, token]) => [token, mark]));
  const plainToken = new RegExp(joinWords('\\w+'), 'g');
  return (line) => line.replace(plainToken, (token) => marks.get(token) ?? token);
}

/** A token keeps the marks that are in it. */
const word = String.raw`(?:\w|${open}[^${close}]*${close})+`;
const tokenPattern = new RegExp(String.raw`\\.|${joinWords(word)}|[^\\\w${open}]+`, 'g');
const splitTokens = (part: string): string[] => part.match(tokenPattern) ?? [];

/** Returns the pattern of what both samples are, or undefined if they are not two values of one kind, as two words are not. */
function findShape(token: string, sample: string): string | undefined {
  const prefix = /^[A-Za-z_-]*[_-]/.exec(token)?.[0] ?? '';
  if (prefix && sample.startsWith(prefix)) {
    const rest = findShape(token.slice(prefix.length), sample.slice(prefix.length));
    return rest && prefix + rest;
  }
  const both = [token, sample];
  const shapes = [
    escapeRegex(token).replace(/\d+/g, '\\d+'),
    escapeRegex(token).replace(/[\da-f]+/g, (run) => `[\\da-f]{${run.length}}`),
    token.length >= 8 && `(?=[\\w-]*\\d|[\\w-]{16})[\\w-]{${token.length - 2},${token.length + 2}}`,
  ];
  const isWord = both.every((each) => /^[A-Za-z_-]{0,15}$/.test(each));
  return (
    shapes.find((shape) => !isWord && shape && both.every((each) => new RegExp(`^${shape}$`).test(each))) || undefined
  );
}

/** The ways to write a day. The same place in the lists of two days is the same way. */
const listSpellings = memoize((day: string): string[] => {
  const date = new Date(day);
  const name = (options: Intl.DateTimeFormatOptions) =>
    date.toLocaleDateString('en-US', { ...options, timeZone: 'UTC' });
  const [year, mm, dd] = day.split('-');
  const [m, d] = [Number(mm), Number(dd)];
  const inWords = [name({ month: 'long' }), name({ month: 'short' })].flatMap((month) =>
    [d, dd].flatMap((n) => [`${month} ${n}, ${year}`, `${month} ${n} ${year}`, `${n} ${month} ${year}`]),
  );
  const inFigures = [day, `${year}/${mm}/${dd}`, `${m}/${d}/${year}`, `${mm}/${dd}/${year}`, `${dd}/${mm}/${year}`];
  const dates = [...inWords, ...inFigures, `${dd}.${mm}.${year}`];
  const weekdays = [name({ weekday: 'long' }), name({ weekday: 'short' })];
  const withWeekday = weekdays.flatMap((weekday) =>
    dates.flatMap((each) => [`${weekday}, ${each}`, `${weekday} ${each}`, `${each} (${weekday})`]),
  );
  return [...dates, ...withWeekday, `${name({ month: 'long' })} ${year}`];
});

/** The day in UTC, and on this machine's calendar. */
function listDays(time: number): string[] {
  const local = time - new Date(time).getTimezoneOffset() * 60_000;
  return [time, local].map((each) => new Date(each).toISOString().slice(0, 10));
}

/** An agent may have read the clock this many minutes before its attempt ended. */
const oldestClockMinutes = 20;

function endsInClockTime(text: string, time: number): boolean {
  const [, hours, minutes, half] = /(\d\d?):(\d\d)(?::[\d.]+)?(?:\s([AP])M)?$/.exec(text) ?? [];
  const shown = (half ? (Number(hours) % 12) + (half === 'P' ? 12 : 0) : Number(hours)) * 60 + Number(minutes);
  const [utc, day] = [Math.floor(time / 60_000), 24 * 60];
  return [utc, utc - new Date(time).getTimezoneOffset()].some((now) => (now - shown + 2) % day <= oldestClockMinutes);
}

/** When and where an attempt ran. */
export interface Circumstances {
  time: number;
  root: string;
}

const timeOfDay = String.raw`(?:T|,? | at )\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:[ \u202f][AP]M)?`;
const temporaryFolder = String.raw`(?:(?:/[\w.-]+){1,8}/)?${temporaryName}`;
const laneAddress = String.raw`127\.0\.0\.1:\d+/[\da-f-]{36}`;

const findNoisyPlaces = memoize((key: string): RegExp => {
  const [root, ...days] = JSON.parse(key) as [string, ...string[]];
  const dates = [...new Set(days.flatMap(listSpellings))].sort((a, b) => b.length - a.length).map(escapeRegex);
  const kinds = [
    learnedToken,
    `(?<root>${escapeRegex(root)})`,
    `(?<folder>${temporaryFolder})`,
    `(?<lane>${laneAddress})`,
    // Gemini CLI adds this to a command's result. It is often the same in two runs, so it cannot be learned.
    '(?<=Process Group PGID: )(?<pid>\\d+)',
    `(?<!\\d)(?<date>${dates.join('|')})(?!\\d)(?<time>${timeOfDay})?`,
  ];
  return new RegExp(kinds.join('|'), 'g');
});

/** A shorter token may stand in a reply for something else. */
const shortestRenamed = 8;

/** Compares the parts of one recorded attempt with those of its replay. */
export class NoiseMatcher {
  /** What the replay calls the recording's folders and ids. The model's replies must use the new names. */
  readonly renamed = new Map<string, string>();
  readonly #before: Circumstances;
  readonly #now: Circumstances;
  readonly #isWritten: (date: string) => boolean;

  /** `isWritten` says whether the change has this date in its files. Such a date is no noise. */
  constructor(before: Circumstances, now: Circumstances, isWritten: (date: string) => boolean) {
    this.#before = before;
    this.#now = now;
    this.#isWritten = isWritten;
    if (before.root !== now.root && before.root.length >= shortestRenamed) this.renamed.set(before.root, now.root);
  }

  /** Returns the new names if the lists of parts are the same, and else undefined. */
  match(recorded: string[], sent: string[]): [string, string][] | undefined {
    const names: [string, string][] = [];
    const isSame = (part: string, index: number) => part === sent[index] || this.#walk(part, sent[index] ?? '', names);
    return recorded.length === sent.length && recorded.every(isSame) ? names : undefined;
  }

  #walk(recorded: string, sent: string, names: [string, string][]): boolean {
    const places = findNoisyPlaces(JSON.stringify([this.#before.root, ...listDays(this.#before.time)]));
    let [from, at] = [0, 0];
    for (const { 0: text, index, groups = {} } of recorded.matchAll(places)) {
      if (!sent.startsWith(recorded.slice(from, index), at)) return false;
      at += index - from;
      const pattern = new RegExp(this.#describe(text, groups), 'y');
      pattern.lastIndex = at;
      const [found] = pattern.exec(sent) ?? [];
      if (found === undefined) return false;
      // Any other time was written or worked out by someone, as a shop's closing time is.
      const isSameTime = !groups.time || found.endsWith(groups.time);
      if (!isSameTime && !(endsInClockTime(text, this.#before.time) && endsInClockTime(found, this.#now.time)))
        return false;
      const old = groups.token ?? text;
      if (old !== found && !groups.date && old.length >= shortestRenamed) names.push([old, found]);
      [from, at] = [index + text.length, at + found.length];
    }
    return sent.slice(at) === recorded.slice(from);
  }

  /** Returns the pattern of what may stand in a noisy place. */
  #describe(
    text: string,
    { token, sample, root, folder, pid, date, time }: Record<string, string | undefined>,
  ): string {
    if (token !== undefined) return `(?:${findShape(token, sample ?? '') ?? escapeRegex(token)})(?![^\\W_])`;
    if (root) return [this.#now.root, root].map(escapeRegex).join('|');
    if (pid) return '\\d+';
    if (!date) return folder ? temporaryFolder : laneAddress;
    if (this.#isWritten(date)) return escapeRegex(text);
    const today = listDays(this.#now.time).map(listSpellings);
    const spellings = listDays(this.#before.time).flatMap((day, zone) =>
      listSpellings(day).flatMap((spelling, way) => (spelling === date ? (today[zone]?.[way] ?? []) : [])),
    );
    const allowed = spellings.filter((each) => !this.#isWritten(each)).map(escapeRegex);
    const shape = time ? escapeRegex(time).replace(/\d+/g, '\\d+').replace(/[AP]M/, '[AP]M') : '';
    return [...allowed.map((each) => each + shape), escapeRegex(text)].join('|');
  }

  /** Marks the tokens of a recorded part that differ in its replay on the same commit. Returns undefined if more differs. */
  learn(recorded: string, sent: string): string | undefined {
    if (this.match([recorded], [sent])) return recorded;
    const [before, now] = [splitTokens(recorded), splitTokens(sent)];
    if (before.length !== now.length) return undefined;
    const tokens = before.map((marked, index) => {
      const [token, sample] = [withoutMarks(marked), now[index] as string];
      if (token === sample || this.match([marked], [sample])) return marked;
      return findShape(token, sample) && markNoise(token, sample);
    });
    return tokens.includes(undefined) ? undefined : tokens.join('');
  }
}

/** The end of one event's text and the start of the next one's. */
const betweenEvents = String.raw`((?:"[^\n]*\n\r?\n(?:event:[^\n]*\n)?data:[^\n]*?":")*?)`;

/** Replaces a name in a reply, also where a stream cuts it into pieces. */
export function renameInReply(body: string, old: string, name: string): string {
  if (!/^data:/m.test(body)) return body.replaceAll(old, () => name);
  const pieces = new RegExp([...old].map(escapeRegex).join(betweenEvents), 'g');
  return body.replace(pieces, (_, ...groups) => name + groups.slice(0, old.length - 1).join(''));
}
