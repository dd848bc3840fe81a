import type { AddCommand } from '../context.ts';
import * as option from '../options.ts';

export const addRun: AddCommand = (program, cli) => {
  program
    .command('run')
    .description('measure cases and print the results')
    .option('--runs <n>', 'attempts of each case (default: `runs`)', option.positiveInteger)
    .addOption(option.caseOption())
    .addOption(option.categoryOption())
    .addOption(option.tagOption())
    .addOption(option.agentOption())
    .addOption(option.smokeOption())
    .addOption(option.labelOption())
    .addOption(option.reuseOption())
    .addOption(option.shardOption())
    .addOption(option.outOption())
    .addOption(option.junitOption())
    .action(async (flags) => {
      const { run } = await import('../../flows/run.ts');
      const { runs, label, reuse, shard } = flags;
      await cli.finish(
        await run(cli.session(), { runs, label, reuse, shard, filters: option.filtersOf(flags) }),
        flags,
      );
    });
};
