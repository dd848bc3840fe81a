// This reads no file and makes no attempt, so a job that runs none of the change's code can call it.

import { type Approval, type Baseline, indexCases, type Weakening } from '../core/baseline.ts';
import { UsageError } from '../core/errors.ts';
import type { Acceptable, Offer, Report } from '../core/report.ts';
import { suggest } from '../text/names.ts';
import { getAcceptName } from '../text/weakenings.ts';
import { isDrop, splitNames } from './approvals.ts';
import { parseBaseline } from './format.ts';
import { formatBaseline, placeCases } from './layout.ts';
import { resolvePolicy } from './policy.ts';

export interface AcceptRequest extends Pick<Approval, 'by' | 'at' | 'note' | 'run_url'> {
  report: Pick<Report, 'accept'>;
  /** Each may be several names with commas or spaces between them. */
  names: string[];
  /** The branch's `baseline.json`. */
  baseline: { file: string; text: string };
}

export type AcceptResult =
  | {
      /** The new `baseline.json`. */
      text: string;
      before: Baseline;
      after: Baseline;
      approval: Approval;
      accepted: string[];
      /** The names that still block the change. */
      remaining: string[];
    }
  | { refused: 'nothing_to_accept' | 'no_name' | 'unknown_name' | 'no_note'; message: string };

/** Records what is named, from a check's report. It throws a `UsageError` for a bad baseline or report. */
export function acceptFromReport({ report, names, baseline, by, at, note, run_url }: AcceptRequest): AcceptResult {
  const { accept } = report;
  if (!accept) return { refused: 'nothing_to_accept', message: 'This check found nothing that can be accepted.' };
  const known = accept.offers.map(({ name }) => name);
  const given = splitNames(names, new Set(known));
  if (given.length === 0) return { refused: 'no_name', message: `Name what you accept. ${suggest(undefined, known)}` };
  const unknown = given.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    const message = `This check found nothing to accept under the name "${unknown}". ${suggest(unknown, known)}`;
    return { refused: 'unknown_name', message };
  }
  if (!note.trim()) return { refused: 'no_note', message: 'Add a note that says why this is right.' };

  const offers = accept.offers.filter(({ name }) => given.includes(name));
  const before = parseBaseline(baseline.text, baseline.file);
  for (const offer of offers) requireOwnWeakenings(offer, before);
  const approval = { by, at, note: note.trim(), run_url, accepted: offers.flatMap(({ weakenings }) => weakenings) };
  const text = formatBaseline({ ...applyOffers(before, accept, offers), approvals: [...before.approvals, approval] });
  return {
    text,
    before,
    // The change's own code ran beside the check that wrote the report, so the result is validated.
    after: parseBaseline(text, baseline.file),
    approval,
    accepted: offers.map(({ name }) => name),
    remaining: known.filter((name) => !given.includes(name)),
  };
}

/** A report could hide any weakening under a harmless name. A group may have only the drops of its cases. */
function requireOwnWeakenings({ name, weakenings }: Offer, baseline: Baseline): void {
  const cases = indexCases(baseline);
  const isOfMember = (each: Weakening) =>
    (isDrop(each) || each.kind === 'fewer_attempts') &&
    cases.has(each.subject) &&
    [cases.get(each.subject)?.category, 'overall'].includes(name);
  const foreign = weakenings.find((each) => getAcceptName(each) !== name && !isOfMember(each));
  if (!foreign) return;
  throw new UsageError({
    message: `The check's report has a change of "${getAcceptName(foreign)}" under the name "${name}".`,
    fix: 'Bring the branch up to date, and run the check again.',
  });
}

function applyOffers(before: Baseline, { offers, settings }: Acceptable, taken: Offer[]): Baseline {
  const cases = indexCases(before);
  for (const [id, line] of taken.flatMap((offer) => Object.entries(offer.cases))) {
    if (line) cases.set(id, line);
    else cases.delete(id);
  }
  const after = { ...before, cases: placeCases(before, [...cases]) };
  const ofSettings = offers.filter((offer) => Object.keys(offer.cases).length === 0);
  if (ofSettings.length === 0 || !ofSettings.every((offer) => taken.includes(offer))) return after;
  const holdouts = Object.entries(before.holdouts).filter(([name]) => settings.holdouts.includes(name));
  return { ...after, policy: resolvePolicy(settings.policy), holdouts: Object.fromEntries(holdouts) };
}
