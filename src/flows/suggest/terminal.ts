import type { RuleSuggestion, Suggestions } from '../../core/mutation.ts';
import { scriptedNotice } from '../../report/headline.ts';
import { nameRule } from '../../report/results.ts';
import { paint } from '../../report/terminal/table.ts';
import { type Terminal, wrap } from '../../report/terminal/terminal.ts';
import { count, dollars, outOf, whole } from '../../text/figures.ts';
import { oneLine, withoutCommands } from '../../text/plain-text.ts';
import { shorten } from '../../text/wording.ts';

function renderRule({ rule, proved, discarded, unfinished }: RuleSuggestion, terminal: Terminal): string {
  const { color } = terminal;
  const counts =
    proved &&
    `${proved.id}: passed ${outOf(proved.withRule)} with the rule, and ${outOf(proved.withoutRule)} without it.`;
  return [
    `${paint(color, 'bold', oneLine(`${rule.file}:${rule.line}`))} ${oneLine(shorten(nameRule(rule)))}`,
    ...discarded.map(({ id, why }) => paint(color, 'dim', wrap('  discarded  ', `${id}: ${why}`, terminal))),
    counts && paint(color, 'green', wrap('  proved     ', counts, terminal)),
    unfinished && paint(color, 'yellow', wrap('  unfinished ', unfinished, terminal)),
    !counts && !unfinished && discarded.length === 0 && '  The model wrote no draft.',
  ]
    .filter(Boolean)
    .join('\n');
}

/** Shows what `suggest` proved and discarded, what that cost, and what to do next. */
export function renderSuggestions(suggestions: Suggestions, terminal: Terminal): string {
  const { rules, file, next, gaps, warnings, usd, attempts, scripted } = suggestions;
  const { color } = terminal;
  const proved = rules.filter((rule) => rule.proved).length;
  const discarded = rules.flatMap((rule) => rule.discarded).length;
  const costs = `${dollars(usd.search)} to find the unguarded rules, ${dollars(usd.drafts)} for the drafts and ${dollars(usd.proofs)} for the proofs`;
  const summary =
    rules.length > 0
      ? `Proved a case for ${whole(proved)} of ${count(rules.length, 'unguarded rule')}, and discarded ${count(discarded, 'draft')}.`
      : 'No rule is known to need a case.';
  const isInGate = next.length === 1;
  const advice = `Wrote ${file}. ${isInGate ? 'It is among your cases, so the gate will run it' : 'It is not part of the gate yet'}. Read each case, delete those that ask for the wrong thing, and then run:`;
  const blocks = [
    ...rules.map((rule) => renderRule(rule, terminal)),
    warnings.map(({ message }) => wrap('warning: ', message, terminal)).join('\n'),
    [
      paint(color, 'bold', wrap('', summary, terminal)),
      ...gaps.map(({ message }) => wrap('  - ', message, terminal)),
      wrap('', `Ran ${count(attempts, 'attempt')}. Cost: ${costs}${scripted ? ' (scripted)' : ''}.`, terminal),
      ...(scripted ? [paint(color, 'cyan', scriptedNotice)] : []),
    ].join('\n'),
    file && [wrap('', advice, terminal), ...next.map((command) => `  ${oneLine(command)}`)].join('\n'),
  ];
  return withoutCommands(blocks.filter(Boolean).join('\n\n'));
}
