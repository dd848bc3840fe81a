import { Option } from '@commander-js/extra-typings';
import { UsageError } from '../../core/errors.ts';
import { count, none, outOf } from '../../text/figures.ts';
import { oneLine, plainText } from '../../text/plain-text.ts';
import type { AddCommand } from '../console.ts';
import { keyFileOption, parsePositiveInteger, repeatableOption, withKeyFile } from '../options.ts';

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
      new Option('--trace <file>', 'a production conversation: messages, a request or spans').conflicts([
        'from',
        'diff',
        'commit',
      ]),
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

const revealOption = () => new Option('--reveal', "show the details of problems, which quote the hold-outs' text");

const revealProblems = (reveal: boolean | undefined) => async (error: unknown) => {
  const { WithheldProblems } = await import('../../suite/holdouts/inventory.ts');
  throw reveal && error instanceof WithheldProblems ? new UsageError(error.withheld) : error;
};

export const addHoldout: AddCommand = (program, cli) => {
  const holdout = program
    .command('holdout')
    .description('manage hold-outs: secret cases that nobody can tune an agent for');

  holdout
    .command('keygen')
    .description("write the suite's public key, and print the secret key")
    .option('--key-file <file>', 'write the secret key to this new file, and do not print it')
    .action(async ({ keyFile }) => {
      const { generateKeys } = await import('../../flows/holdout/keys.ts');
      const { file, secret } = await generateKeys(cli.session(), keyFile);
      if (!keyFile) cli.printSecret(secret);
      const where = keyFile ? `is in ${keyFile}, which must not be committed` : 'was printed and is kept nowhere';
      cli.warn(`Wrote ${file}: commit it. The secret key ${where}.`);
      cli.warn(
        'On GitHub, store it as the secret PASSBAR_HOLDOUT_KEY in both environments, passbar-drift and passbar-baseline.',
      );
      cli.warn('Keep a copy: sealed cases cannot be opened without it.');
    });

  holdout
    .command('seal')
    .description('encrypt cases with their fixtures, and delete the plain files')
    .argument('[files...]', 'case files (default: every plain hold-out)')
    .addOption(revealOption())
    .action(async (named, { reveal }) => {
      const { seal } = await import('../../flows/holdout/seal.ts');
      const { baselineCommand } = await import('../../flows/baseline/recorded.ts');
      const { files, removed, kept, committed } = await seal(cli.session(), named).catch(revealProblems(reveal));
      const deleted = removed > 0 ? ` and ${count(removed, 'fixture file')}` : '';
      cli.print(files.map((file) => `Wrote ${file}`).join('\n'));
      cli.print(`Sealed ${count(files.length, 'case')}, and deleted the plain text${deleted}.`);
      if (kept > 0) cli.print(`Still readable, since the project may use them: ${count(kept, 'file')} of these cases.`);
      if (committed) cli.print("The plain text is still in git's history.");
      const record = baselineCommand(cli.session(), '--new');
      cli.print(`Until \`${record}\` is run with the key, a new hold-out is compared only with the bars.`);
    });

  holdout
    .command('promote')
    .description('move a hold-out into the tuned cases')
    .argument('<name>', 'its name from `list`, its file or its id')
    .addOption(keyFileOption())
    .action(async (name, { keyFile }) => {
      const { promote } = await import('../../flows/holdout/seal.ts');
      const { baselineCommand } = await import('../../flows/baseline/recorded.ts');
      const session = await withKeyFile(cli.session(), keyFile);
      const { id, file } = await promote(session, name);
      cli.print(oneLine(`${id} is now a tuned case, in ${file}.`));
      cli.print(`Seal a new hold-out in its place, then run \`${baselineCommand(session, '--new', '--note "why"')}\`.`);
    });

  holdout
    .command('list')
    .description('list the hold-outs by opaque name; with the key, also check that they open')
    .addOption(keyFileOption())
    .addOption(revealOption())
    .action(async ({ keyFile, reveal }) => {
      const { listHoldouts } = await import('../../flows/holdout/keys.ts');
      const { renderTable } = await import('../../report/terminal/table.ts');
      const all = await listHoldouts(await withKeyFile(cli.session(), keyFile)).catch(revealProblems(reveal));
      const rows = all.map(({ name, sealed, baseline }) => [
        name,
        sealed ? 'sealed' : 'plain',
        baseline ? outOf(baseline) : none,
      ]);
      if (rows.length > 0) cli.print(renderTable(['Hold-out', 'Kept', 'Baseline'], rows, cli.terminal));
      cli.print(`${count(all.length, 'hold-out')}, ${all.filter(({ sealed }) => sealed).length} sealed.`);
    });
};
