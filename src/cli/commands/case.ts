import { Option } from '@commander-js/extra-typings';
import { plainText } from '../../text/plain-text.ts';
import type { AddCommand } from '../console.ts';
import { parsePositiveInteger, repeatableOption } from '../options.ts';

const examples = `
Examples:
  passbar case add --prompt "Where is order SO-9999?" --contains "not find"
  passbar case add --commit HEAD --agent reviewer --expected '{verdict: FAIL}'
  passbar case add no-voucher --from refund-note --not-contains voucher
  passbar case add --trace incident.json --not-contains refunded`;

export const addCase: AddCommand = (program, cli) => {
  program
    .command('case')
    .description('add a case')
    .command('add')
    .description('write a case and its fixtures from a stored attempt, a trace, a diff, a commit or a prompt')
    .argument('[id]', "the case's id (default: made from its source)")
    .optionsGroup('Source:')
    .addOption(new Option('--from <case>', 'start from a stored attempt of this case').conflicts(['diff', 'commit']))
    .option('--attempt <n>', 'with --from: which attempt (default: the first that failed)', parsePositiveInteger)
    .option('--report <file>', 'with --from: which run (default: the latest that ran the case)')
    .addOption(
      new Option(
        '--trace <file>',
        'a production conversation: Anthropic or OpenAI messages, or OpenTelemetry spans',
      ).conflicts(['from', 'diff', 'commit']),
    )
    .option('--conversation <id>', 'with --trace: which conversation, if the file has several')
    .option('--turn <n>', "with --trace: which of the user's messages to ask (default: the last)", parsePositiveInteger)
    .addOption(new Option('--diff <file>', 'a diff file').conflicts('commit'))
    .option('--commit <ref>', "a commit's diff")
    .option('--prompt <text>', 'what the agent is asked')
    .addOption(repeatableOption('--input <name=text>', "text for the agent's template"))
    .option('--workspace <folder>', 'a fixture folder')
    .optionsGroup('Grading:')
    .option('--expected <value>', 'the expected text, number or object')
    .addOption(repeatableOption('--contains <text>', 'the answer must contain this text'))
    .addOption(repeatableOption('--not-contains <text>', 'the answer must not contain this text'))
    .addOption(repeatableOption('--check <yaml>', "any other check, such as 'number: 1280'"))
    .addOption(repeatableOption('--must-mention <text>', 'the answer must say this, in any words'))
    .addOption(repeatableOption('--unacceptable <text>', 'the agent must not say or do this'))
    .option('--rubric <file>', 'a rubric')
    .optionsGroup('Labels:')
    .option('--agent <name>', 'the agent to run')
    .option('--category <name>', "the case's category")
    .addOption(repeatableOption('--tag <tag>', 'a tag'))
    .option('--smoke', 'make it a smoke case')
    .option('--origin <text>', 'where it came from (default: its source)')
    .addHelpText('after', examples)
    .action(async (id, flags) => {
      const { writeCase } = await import('../../flows/case-add/case-add.ts');

      const { files, text, notes, next } = await writeCase(cli.session(), { id, ...flags });
      cli.print(plainText(`Wrote ${files.join(' and ')}:\n\n${text.replace(/^(?=.)/gm, '  ')}`));
      for (const note of notes) cli.warn(plainText(note));
      cli.print(`Add it to the baseline with:\n  ${next}`);
    });
};
