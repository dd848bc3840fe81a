import type { Difference } from '../core/recording.ts';
import type { Report } from '../core/report.ts';
import { count, whole } from '../text/figures.ts';
import { clip, plainText } from '../text/plain-text.ts';

export const replayTitle = 'What the model saw differently';

export const replayNotesTitle = 'Why some cases were not replayed';

export function describeUnchanged({ replay, total }: Report): string | undefined {
  if (!replay?.unchanged) return undefined;
  const verb = replay.unchanged === 1 ? 'sends the model exactly what it' : 'send the model exactly what they';
  return `${whole(replay.unchanged)} of ${count(total, 'case')} ${verb} sent before`;
}

export const namePlace = ({ place }: Difference): string =>
  clip(
    place.replace(/^./, (first) => first.toUpperCase()),
    200,
  );

/** Every line starts with its own sign, so no text can pose as another line of the diff. */
export function listDiffLines({ removed, added }: Difference): string[] {
  const sign = (mark: string, lines: string[]) =>
    lines.flatMap((line) => plainText(clip(line, 500)).split('\n')).map((line) => `${mark} ${line}`);
  return [...sign('-', removed), ...sign('+', added)];
}
