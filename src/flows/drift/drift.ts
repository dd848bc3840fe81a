import { writeBaseline } from '../../baseline/format.ts';
import { errorMessage } from '../../core/errors.ts';
import type { Report } from '../../core/report.ts';
import type { Session } from '../../core/session.ts';
import { addToHistory } from '../../gate/drift/incident.ts';
import type { NightResult, StoredNight } from '../../report/drift/night.ts';
import { renderBadge, renderTrend } from '../../report/drift/trend.ts';
import { defaultHistoryPath, readHistory, updateHistory } from '../../store/history.ts';
import { writeFileAtomic } from '../../system/files/write.ts';
import { describeBrokenSuite, getWatchName, measureNight, type NightOptions } from './night.ts';

export interface DriftOptions extends NightOptions {
  /** This is the absolute path of the history. By default it is under `.passbar`. */
  history?: string;
}

/** Makes a nightly run with its history in a local file. The trend chart and the badge are written beside that file. */
export async function drift(session: Session, options: DriftOptions = {}): Promise<StoredNight & { report: Report }> {
  const file = options.history ?? defaultHistoryPath(session.root, getWatchName(session, session.evals));
  const beside = (name: string) => `${file.replace(/\.json$/i, '')}.${name}.svg`;
  const [trend, badge] = [beside('trend'), beside('badge')];
  const written = [file, trend, badge, ...(options.written ?? [])];
  const history = await readHistory(file);

  const keep = async ({ night }: NightResult) => {
    try {
      const step = await updateHistory(file, (latest) => addToHistory(latest, night));
      await writeFileAtomic(trend, renderTrend(step.history));
      await writeFileAtomic(badge, renderBadge(step.history));
      return step;
    } catch (error) {
      session.log.note(`warning: The history was not kept: ${errorMessage(error)}`);
      return addToHistory(history, night);
    }
  };

  const result = await measureNight(session, history, { ...options, written }).catch(async (error) => {
    // A first run in the wrong folder should not start a history.
    if (history.nights.length > 0) await keep(await describeBrokenSuite(session, error, options));
    throw error;
  });
  if (result.proposal?.after) await writeBaseline(session.root, session.evals, result.proposal.after);
  return { ...result, ...(await keep(result)) };
}
