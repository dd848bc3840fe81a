import { errorMessage } from '../../core/errors.ts';
import { type History, noHistory } from '../../core/history.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import type { GateCase } from '../../gate/decision.ts';
import { isAboutOneCase } from '../../gate/drift/findings.ts';
import { costSubject } from '../../gate/rule/spend.ts';
import { defaultHistoryPath, readHistory } from '../../store/history.ts';
import { git } from '../../system/git/git.ts';
import { stampCase } from '../drift/observe.ts';

/** What the nightly runs of a suite have stored. */
export interface NightlyRecord {
  history: History;
  /** The address of the open issue. */
  issue?: string;
}

export interface NightlySource {
  /** By default this reads the history under `.passbar`. */
  readNightly?(): Promise<NightlyRecord>;
}

/** Never fails, because a check without the record only excuses less. */
export const readNightlyRecord = ({ log }: Session, suite: Suite, { readNightly }: NightlySource) =>
  (readNightly?.() ?? readLocalRecord(suite)).catch((error): NightlyRecord => {
    log.note(`The nightly runs were not used. ${errorMessage(error).split('\n')[0]}`);
    return { history: noHistory };
  });

/** A change could commit a history that excuses it, so one that git tracks is not used. */
async function readLocalRecord({ root, dir }: Suite): Promise<NightlyRecord> {
  const history = await readHistory(defaultHistoryPath(root, dir));
  if (history.nights.length === 0 && !history.incident) return { history };
  const file = defaultHistoryPath('', dir).replaceAll('\\', '/').toLowerCase();
  const tracked = (await git(root, ['ls-files', '-z', '--', ':(icase).passbar'])).toLowerCase().split('\0');
  if (tracked.some((path) => `${file}/`.startsWith(`${path}/`)))
    throw new Error(`${file} is in git, so a change could edit it.`);
  return { history };
}

/**
 * Lists the cases and groups of the open incident, each with the issue's address. `recorded` names the base commit's baseline. A
 * case counts only as the nightly run saw it: with the same definition, and the same counts in that baseline.
 */
export function listReported(
  { history, issue }: NightlyRecord,
  suite: Suite,
  cases: GateCase[],
  recorded: string | undefined,
): [string, string | undefined][] {
  if (!recorded || history.incident?.baseline !== recorded) return [];
  const fingerprints = new Map(suite.cases.map(({ id, fingerprint }) => [id, fingerprint]));
  const stamps = new Map(cases.map((each) => [each.id, stampCase(each, fingerprints.get(each.id)).stamp]));
  return history.incident.findings.flatMap((finding): [string, string | undefined][] => {
    const { code, subject, stamp } = finding;
    if (code === 'cost_rise') return [[costSubject, issue]];
    const isGroup = (code === 'broken_bar' || code === 'overall_drop') && !stamps.has(subject);
    return isGroup || (isAboutOneCase(finding) && stamp && stamp === stamps.get(subject)) ? [[subject, issue]] : [];
  });
}
