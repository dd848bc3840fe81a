import type { Baseline } from '../../core/baseline.ts';
import { describeProblem, type Problem } from '../../core/errors.ts';
import type { Budget } from '../../core/suite.ts';
import { brokenRate, type Forecast } from '../../gate/forecast.ts';
import { paint } from '../../report/terminal/table.ts';
import { type Terminal, wrap } from '../../report/terminal/terminal.ts';
import { count, dollars, duration, percent, whole } from '../../text/figures.ts';
import { plainText } from '../../text/plain-text.ts';
import { showList } from '../../text/wording.ts';
import type { Unreplayable } from './replay.ts';

/** What to expect of a check that runs every case in the baseline. */
export interface Outlook extends Forecast {
  cases: number;
  scripted: boolean;

  perAttempt: Baseline['per_attempt'];
  concurrency: number;
  budget: Budget;
}

/** What `validate` has to say of a suite with no problem. */
export interface Validation {
  dir: string;
  agents: number;
  cases: number;
  holdouts: number;
  samples: number;
  warnings: Problem[];
  /** Where the baseline or the calibration no longer describes the suite. */
  outdated: string[];
  /** With no baseline, the command that records one. */
  outlook: Outlook | { command: string };
  advice: string[];
  unreplayable: Unreplayable[];
  /** The attempts of one nightly run. */
  nightlyAttempts: number;
}

const mostWarnings = 20;

const chance = (rate: number) => (rate > 0 && rate < 0.001 ? 'under 0.1%' : percent(rate));

function outlookLines({ attempts, perAttempt, concurrency, budget, unstable, ...odds }: Outlook): [string, string][] {
  const usd = perAttempt.usd === null ? null : perAttempt.usd * attempts;
  const ms = perAttempt.duration_ms * Math.ceil(attempts / concurrency);
  const price = usd === null ? 'price unknown' : dollars(usd);
  const over = (usd ?? 0) > (budget.usd ?? Infinity) || ms / 60_000 > (budget.minutes ?? Infinity);
  return [
    ['False blocks', `${chance(odds.falseBlock)} of harmless changes, 100% categories included`],
    ['Broken case caught', `${chance(odds.catchBroken)} of the time, if its pass rate drops to ${percent(brokenRate)}`],
    ['Too flaky to guard', unstable.length > 0 ? `${count(unstable.length, 'case')}: ${showList(unstable)}` : 'none'],
    [
      'Cost of a run',
      `about ${count(Math.round(attempts), 'attempt')}, ${whole(perAttempt.tokens * attempts)} tokens, ${price}, ${duration(ms)}${over ? '. That is over the `budget`, so the check would be inconclusive.' : ''}`,
    ],
  ];
}

/** The month of docs/benchmarks.md, counted in checks that run every case. Replay leaves only those that change a request. */
const month = { nights: 30, pulls: 100, checks: 260, paidChecks: 45 };

function describeMonth(
  { attempts, perAttempt }: Outlook,
  { cases, unreplayable, nightlyAttempts }: Validation,
): string {
  const share = unreplayable.flatMap(({ ids }) => ids).length / cases;
  const ofPulls = attempts * (share * month.checks + (1 - share) * month.paidChecks);
  const describe = (total: number) =>
    `${count(Math.round(total), 'attempt')}${perAttempt.usd === null ? '' : ` (${dollars(perAttempt.usd * total)})`}`;
  return `about ${describe(ofPulls)} for ${month.pulls} typical pull requests, and ${describe(month.nights * nightlyAttempts)} for ${month.nights} nightly runs`;
}

export function renderValidation(validation: Validation, terminal: Terminal): string {
  const { dir, agents, cases, holdouts, samples, warnings, outdated, outlook, advice } = validation;
  const section = (title: string, lines: string[]) =>
    lines.length > 0 ? [paint(terminal.color, 'bold', title), ...lines].join('\n') : [];
  const bullet = (text: string) => wrap('  - ', text, terminal);
  const capped = (lines: string[]) =>
    lines.length > mostWarnings
      ? [...lines.slice(0, mostWarnings), `  and ${whole(lines.length - mostWarnings)} more`]
      : lines;

  const contents = [
    count(cases, 'case'),
    count(agents, 'agent'),
    ...(holdouts > 0 ? [count(holdouts, 'hold-out')] : []),
    ...(samples > 0 ? [`${count(samples, 'sample answer')} proved`] : []),
  ];
  const forecast =
    'command' in outlook
      ? section('Forecast', [
          wrap('  ', `There is no baseline to go by. Record one with \`${outlook.command}\`.`, terminal),
        ])
      : section(
          `Forecast, from the ${outlook.scripted ? 'scripted ' : ''}baseline of ${count(outlook.cases, 'case')}`,
          outlook.cases > 0
            ? [...outlookLines(outlook), ['Cost of a month', describeMonth(outlook, validation)] as const].map(
                ([name, text]) => wrap(`  ${name.padEnd(23)}`, text, terminal),
              )
            : [],
        );
  return [
    `${paint(terminal.color, 'green', plainText(`The suite in ${dir}/ is valid`))}: ${contents.join(', ')}.`,
    section('Warnings', capped(warnings.map((warning) => plainText(describeProblem(warning)).replace(/^/gm, '  ')))),
    section('Out of date', capped(outdated.map(bullet))),
    forecast,
    section(
      'Replay',
      validation.unreplayable.flatMap(({ ids, why, samples }) => [
        bullet(`${showList(ids)} cannot be replayed, so every check pays: ${why}.`),
        ...samples.map((line) => `      ${plainText(line)}`),
      ]),
    ),
    section('Advice', advice.map(bullet)),
  ]
    .flat()
    .join('\n\n');
}
