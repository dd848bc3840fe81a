import type { Reason, ReasonCode } from '../core/reason.ts';
import type { Group } from '../core/report.ts';
import type { Counts } from '../core/tally.ts';
import { sum } from '../stats/distribution.ts';
import { type CountPair, countFailures } from '../stats/p-values.ts';
import type { CaseState } from './standing.ts';

const kOfN = ({ passes, runs }: Counts): string => `${passes} of ${runs}`;

const percent = (rate: number | null) => `${Number(((rate ?? 0) * 100).toFixed(1))}%`;

const passed = ({ tally, baseline }: CaseState) =>
  `passed ${kOfN(tally)}${baseline ? ` (baseline ${kOfN(baseline)})` : ''}`;

function someOf(cases: { id: string }[]): string {
  const named = cases.slice(0, 3).map(({ id }) => id);
  return named.join(', ') + (cases.length > named.length ? ` and ${cases.length - named.length} more` : '');
}

const aboutCase =
  (code: ReasonCode, says: (standing: CaseState) => string) =>
  (standing: CaseState): Reason => ({ code, subject: standing.id, message: `${standing.id} ${says(standing)}` });

export const flip = aboutCase('flip', (each) => `now fails: it ${passed(each)}.`);

export const drift = aboutCase(
  'drift',
  (each) => `${passed(each)}, but it fails on the base commit too, so this change is not blocked.`,
);

export const reproducedMiss = aboutCase(
  'reproduced_miss',
  (each) => `missed more than once, and the bar for ${each.category} is 100%: it ${passed(each)}.`,
);

export const oneOffMiss = aboutCase(
  'one_off_miss',
  (each) => `missed once, and the miss did not come back: it ${passed(each)}. The bar for ${each.category} is 100%.`,
);

export const unresolved = aboutCase(
  'unresolved',
  (each) => `is unresolved: it ${passed(each)}, which may be noise. Read its misses, or raise \`confirm\`.`,
);

export const caseError = aboutCase(
  'case_error',
  ({ tally }) =>
    `could not be measured: ${tally.errors} of ${tally.errors + tally.runs} attempts ended in an error. Fix the error, or run again.`,
);

export const notRun = (cases: { id: string }[], total: number): Reason => ({
  code: 'not_run',
  subject: 'overall',
  message:
    total === 0
      ? 'No case was run, so nothing was measured.'
      : `${cases.length} of ${total} cases did not get their attempts: ${someOf(cases)}.`,
});

function under({ name, rate, bar, baseline }: Group): string {
  const start = `${name} is at ${percent(rate)}, under`;
  if (bar === null) return `${start} its baseline of ${percent(baseline)}`;
  return `${start} its bar of ${percent(bar)}${baseline === null ? '' : ` (baseline ${percent(baseline)})`}`;
}

export const brokenBar = (group: Group): Reason => ({
  code: 'broken_bar',
  subject: group.name,
  message: `${under(group)}.`,
});

export const underBar = (group: Group): Reason => ({
  code: 'under_bar',
  subject: group.name,
  message: `${under(group)}, but ${(group.rate ?? 0) < (group.baseline ?? 1) ? 'within noise' : 'no worse than before'}.`,
});

export function agentErrors(erring: CaseState[], samples: CountPair[]): Reason {
  const share = (when: keyof CountPair) =>
    `${sum(samples.map((each) => countFailures(each[when])))} of ${sum(samples.map((each) => each[when].runs))}`;
  return {
    code: 'agent_errors',
    subject: 'overall',
    message: `The agent crashed, timed out or broke protocol in ${share('now')} attempts (baseline ${share('before')}). See ${someOf(erring)}.`,
  };
}
