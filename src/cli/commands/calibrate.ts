import type { AddCommand, Cli } from '../console.ts';
import { parsePositiveInteger } from '../options.ts';

const byFlag = ['--by <name>', "whose labels these are (default: git's user.name)"] as const;

async function findLabeller(cli: Cli, given: string | undefined): Promise<string> {
  const { git } = await import('../../system/git/git.ts');
  return (given ?? (await git(cli.session().root, ['config', 'user.name']).catch(() => ''))).trim() || 'unnamed';
}

function printProgress(cli: Cli, by: string, { labelled, total }: { labelled: number; total: number }): void {
  const next = labelled < total ? '`passbar calibrate label` continues from here' : 'next, run `passbar calibrate`';
  cli.print(`${labelled} of ${total} labelled by ${by}; ${next}.`);
}

async function judgeLabelledItems(cli: Cli): Promise<void> {
  const { calibrate } = await import('../../flows/calibration/calibrate.ts');
  const { renderCalibrationOutcome: renderOutcome } = await import('../../flows/calibration/terminal.ts');
  const session = cli.session();
  const outcome = await calibrate(session);
  cli.print(renderOutcome(outcome, session.scripted, cli.terminal));
  cli.exitWith('failures' in outcome ? 3 : outcome.assessment.trusted ? 0 : 1);
}

export const addCalibrate: AddCommand = (program, cli) => {
  const calibrate = program
    .command('calibrate')
    .description("measure the judge against people's labels, and write calibration.json")
    .action(() => judgeLabelledItems(cli));

  calibrate
    .command('sample')
    .description('draw judged answers from past runs, to be labelled')
    .option('--size <n>', 'how many to add', parsePositiveInteger, 20)
    .action(async ({ size }) => {
      const { drawSample } = await import('../../flows/calibration/sample.ts');
      const { file, added, total, warnings } = await drawSample(cli.session(), size);
      for (const warning of warnings) cli.warn(`warning: ${warning}`);
      cli.print(`Added ${added} to ${file}, which now has ${total}.`);
      cli.print('Label them with `passbar calibrate label`, or in a sheet from `passbar calibrate export labels.csv`.');
    });

  calibrate
    .command('label')
    .description("label the sample in the terminal, without seeing the judge's verdicts")
    .option(...byFlag)
    .option('--again', 'also show the items that you have labelled')
    .action(async ({ by: given, again }) => {
      const { labelInTerminal } = await import('../label-prompt.ts');
      const by = await findLabeller(cli, given);
      printProgress(cli, by, await labelInTerminal(cli, { by, again }));
    });

  calibrate
    .command('export')
    .description('write the sample as a CSV file to fill in')
    .argument('<file>', 'the CSV file to write')
    .action(async (file) => {
      const { exportSample } = await import('../../flows/calibration/sheet.ts');
      await exportSample(cli.session(), file);
      cli.print(`Wrote ${file}. Put pass or fail under \`human\`, then run \`passbar calibrate import ${file}\`.`);
    });

  calibrate
    .command('import')
    .description('take labels from a filled-in CSV file')
    .argument('<file>', 'the CSV file, with pass or fail under `human`')
    .option(...byFlag)
    .action(async (file, { by: given }) => {
      const { importLabels } = await import('../../flows/calibration/sheet.ts');
      const by = await findLabeller(cli, given);
      printProgress(cli, by, await importLabels(cli.session(), file, by));
    });

  calibrate
    .command('compare')
    .description("list where two people's labels disagree")
    .argument('[names...]', 'the two people, if more than two have given labels')
    .action(async (names) => {
      const { compareLabels } = await import('../../flows/calibration/label.ts');
      const { renderLabelComparison } = await import('../../flows/calibration/terminal.ts');
      cli.print(renderLabelComparison(await compareLabels(cli.session(), names), cli.terminal));
    });

  calibrate
    .command('score')
    .description('compute the agreement in any CSV or JSONL file with `human` and `judge` columns')
    .argument('<file>', 'a file with pass or fail in both columns')
    .option('--out <file>', 'write the figures as JSON')
    .action(async (file, { out }) => {
      const { scoreFile } = await import('../../flows/calibration/sheet.ts');
      const { renderAssessment } = await import('../../flows/calibration/terminal.ts');
      const result = await scoreFile(cli.session(), file);
      await cli.save(out, () => `${JSON.stringify({ format: 1, ...result }, null, 2)}\n`);
      cli.print(renderAssessment(result, cli.terminal));
    });
};
