import { plainText } from '../../text/plain-text.ts';
import type { AddCommand } from '../console.ts';
import { parsePositiveInteger, repeatableOption } from '../options.ts';

const examples = `
Examples:
  passbar import promptfooconfig.yaml
  passbar import skills/release-notes/evals
  passbar import questions.jsonl --map prompt=question --map expected=answer --limit 100`;

export const addImport: AddCommand = (program, cli) => {
  program
    .command('import')
    .description(
      'write cases from promptfoo, `claude plugin eval`, skill-creator or a data set, without overwriting any file',
    )
    .argument('<path>', 'a file, or a folder to search')
    .addOption(repeatableOption('--map <key=field>', "for a data set: which field fills a case's key"))
    .option('--limit <n>', 'import a sample of at most this many cases', parsePositiveInteger)
    .option('--agent <name>', 'the agent that answers the cases')
    .option('--category <name>', 'the category of the cases that have none')
    .option('--skill <name>', 'for trigger tests: the skill (default: the nearest SKILL.md)')
    .addHelpText('after', examples)
    .action(async (path, flags) => {
      const { importCases } = await import('../../flows/import/import.ts');
      const { describeImport } = await import('../../flows/import/summary.ts');
      const session = cli.session();
      const result = await importCases(session, path, flags);
      cli.print(plainText(describeImport(result, session)));
      if (!result.entries.some(({ status }) => !status || status === 'kept')) cli.exitWith(2);
    });
};
