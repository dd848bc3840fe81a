import { describeUnchanged, listDiffLines, namePlace, replayNotesTitle, replayTitle } from '../../replay.ts';
import { linkToCases } from '../cause.ts';
import { report } from '../data.ts';
import { bullets, disclosure, h, renderPatch, type Section } from '../dom.ts';

export function replaySection(): Section {
  const { differences = [], notes = [] } = report.replay ?? {};
  const unchanged = describeUnchanged(report);
  const cards = differences.map((difference) => {
    const lines = listDiffLines(difference);
    return h(
      'div',
      'card finding',
      h('h3', '', namePlace(difference)),
      lines.length > 0 && renderPatch(lines),
      h('p', '', 'In ', linkToCases(difference.cases)),
    );
  });
  return {
    title: cards.length > 0 ? replayTitle : 'Replay',
    content: [
      unchanged && h('p', 'quiet', `${unchanged}.`),
      cards,
      notes.length > 0 && disclosure(replayNotesTitle, bullets(notes)),
    ],
  };
}
