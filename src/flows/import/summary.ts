import type { Session } from '../../core/session.ts';
import { configPath } from '../../suite/config/config.ts';
import { count, whole } from '../../text/figures.ts';
import { showList } from '../../text/wording.ts';
import { baselineCommand } from '../baseline/recorded.ts';
import { incompleteTag, isIncomplete } from './build.ts';
import { describeChanges } from './case-files.ts';
import type { Entry } from './entries.ts';
import type { ImportResult } from './import.ts';

const maxPlaces = 20;

function describeCounts(entries: Entry[]): string[] {
  const withStatus = (...wanted: Entry['status'][]) => entries.filter(({ status }) => wanted.includes(status));
  const say = ({ length }: Entry[], text: string) => (length > 0 ? `  ${count(length, 'case')} ${text}` : []);
  const all = withStatus(undefined, 'kept', 'left out').flatMap(({ assertions }) => assertions);
  const carried = withStatus(undefined, 'kept').flatMap(({ assertions }) => assertions.filter(({ lost }) => !lost));
  return [
    `  ${count(withStatus(undefined).length, 'case')} imported`,
    say(
      withStatus(undefined).filter(isIncomplete),
      `imported with fewer checks than the source, and tagged \`${incompleteTag}\``,
    ),
    say(withStatus('kept'), 'already in the suite, and not changed'),
    say(withStatus('repeated'), 'the same as another'),
    say(withStatus('over the limit'), 'over the limit'),
    say(withStatus('left out'), 'left out'),
    `  ${whole(carried.length)} of ${count(all.length, 'assertion')} came across`,
  ].flat();
}

/** Says what an import did, what it could not do, and what to do next. */
export function describeImport({ dir, sources, entries, files, baseline }: ImportResult, session: Session): string {
  const record = baselineCommand({ ...session, evals: dir, scripted: baseline?.scripted ?? session.scripted });
  const steps = [
    files.includes(configPath(dir)) &&
      `Check that ${configPath(dir)} has the agent that you want to test, and models that you have keys for.`,
    `Try the cases: ${record.replace('baseline', 'run')}`,
    `Record them in the baseline: ${record}${baseline ? ' --new' : ''}`,
    files.includes(configPath(dir)) &&
      `Add the workflows: ${record.replace('baseline', 'init').replace(' --scripted', '')}`,
  ].filter(Boolean);
  return [
    [
      `Read ${showList(sources.map(({ source, format }) => `${source.path} (${format})`))}:`,
      ...describeCounts(entries),
    ].join('\n'),
    ...describeChanges(
      sources.flatMap(({ source }) => source.notes),
      maxPlaces,
    ),
    files.length > 0 ? ['Wrote:', ...files].join('\n  ') : 'Nothing was written.',
    session.scripted &&
      'An import calls no model, so the cases are the same with --scripted. A scripted run needs a `script` for the agent.',
    files.length > 0 && ['Next:', ...steps.map((step, index) => `${index + 1}. ${step}`)].join('\n  '),
  ]
    .filter(Boolean)
    .join('\n\n');
}
