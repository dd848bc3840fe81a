// What a reader should do about a report.
import type { Reason } from '../core/reason.ts';
import type { Report, Row } from '../core/report.ts';
import { isAboutOneCase } from '../gate/drift/findings.ts';
import { count } from '../text/figures.ts';
import { clip } from '../text/plain-text.ts';
import { formatAcceptance, isSpoiledFlip } from './approvals.ts';
import type { CaseFinding } from './evidence.ts';
import { listNames, needsApproval } from './headline.ts';

/** A longer list of names would leave no room for the evidence. */
const longestCommand = 1500;

/** The comment that accepts all that blocks a change. The Action refuses the note `WHY`. */
export const formatAcceptLine = (names: string[], suite?: string): string =>
  `/passbar ${suite ? `${suite} ` : ''}accept ${names.join(', ')}: WHY`;

export const nameAcceptCommand = ({ accept_with = '' }: Report): string =>
  accept_with && accept_with.length <= longestCommand
    ? `\`${accept_with}\``
    : 'the command under `accept_with` in the report';

function adviseOnErrors(rows: Row[]): string | undefined {
  const ids = rows.filter(isSpoiledFlip).map(({ id }) => id);
  if (ids.length === 0) return undefined;
  return `The errors of ${listNames(ids)} look like an outage, but they come with this change, and cannot be accepted. Read them, and fix what causes them.`;
}

function adviseOnOutdated({ accept, rows }: Report): string | false {
  const outdated = accept?.outdated ?? [];
  const criteria = [...new Set(outdated.map(({ criterion }) => `\`${clip(criterion, 100).replaceAll('`', "'")}\``))];
  const places = outdated.map(({ id }) => {
    const source = rows.find((row) => row.id === id)?.source;
    return source ? `${id} (${source.file}:${source.line})` : id;
  });
  const subject = criteria.length > 1 ? 'the expected values are' : `${criteria[0]} is`;
  return places.length > 0 && `If ${subject} out of date, first edit ${listNames(places, 200)}.`;
}

function adviseOnFall({ overall }: Report, rows: Row[]): string {
  const only = (test: (row: Row) => boolean) => rows.length > 0 && rows.every(test);
  if (overall.baseline === null) return 'Read the failed attempts, then fix the agent or the checks.';
  if (only(({ change }) => change === 'unresolved'))
    return 'Read the failed attempts, or raise `confirm` to settle them.';
  if (only(({ cause, attribution }) => cause === 'drift' || !!attribution?.base_fails))
    return 'The base fails too, so look for a change of model or service, and adapt the agent.';
  const files = [...new Set(rows.flatMap(({ attribution }) => attribution?.file?.path ?? []))];
  return `Fix or revert the change${files.length > 0 ? ` to ${listNames(files, 1000)}` : ''}.`;
}

function adviseOnCheck(report: Report, rows: Row[], acceptBy: string): (string | false)[] {
  const hasFallen = rows.some((row) => !isSpoiledFlip(row)) || report.reasons.some(({ code }) => code === 'broken_bar');
  return [
    hasFallen && adviseOnFall(report, rows),
    adviseOnOutdated(report),
    report.accept_with !== undefined &&
      (hasFallen || report.accept !== undefined) &&
      `If the change is intended, accept it with ${acceptBy}.`,
  ];
}

export function adviseOnNight(findings: Reason[]): string {
  const drops = findings.filter(
    (each) =>
      isAboutOneCase(each) || ['broken_bar', 'holdouts_fell', 'overall_drop', 'not_recovered'].includes(each.code),
  );
  const names = [...new Set(drops.map(({ subject }) => clip(subject, 120)))].filter((name) => name !== 'run');
  const accept = formatAcceptance(names.slice(0, 20)) || 'none';
  return `Read the failed attempts and what changed, and fix the agent. If the new behaviour is intended, run the baseline workflow with a note and \`accept: ${accept}\`.`;
}

function adviseOnRules({ mutants = [] }: Report): string | false {
  const { length } = mutants.filter(({ status }) => status === 'survived');
  return (
    length > 0 &&
    `Run \`passbar suggest\` to draft cases for the ${count(length, 'rule')} that survived, or delete what the model does not need.`
  );
}

/** What to do. A reason that is not covered here says so in its own message. */
export function describeNextStep(
  report: Report,
  findings: CaseFinding[],
  acceptBy = nameAcceptCommand(report),
): string | undefined {
  const { mode, verdict, reasons, accept } = report;
  const blocking = findings.filter(({ blocks }) => blocks).map(({ row }) => row);
  const steps = new Set([
    adviseOnErrors(findings.map(({ row }) => row)),
    ...(mode === 'check' ? adviseOnCheck(report, blocking, acceptBy) : []),
    mode === 'drift' && verdict === 'fail' && adviseOnNight(reasons),
    mode === 'mutate' && adviseOnRules(report),
    ...reasons.filter((reason) => !(accept && needsApproval(reason))).map(({ fix }) => fix),
  ]);
  return [...steps].filter(Boolean).join(' ') || undefined;
}
