import type { AddCommand } from '../context.ts';
import * as option from '../options.ts';

export const addCheck: AddCommand = (program, cli) => {
  program
    .command('check')
    .description('the gate: hold the working tree to the baseline')
    .option('--base <ref>', 'run what changed since the merge base with this ref, against its baseline')
    .addOption(option.labelOption())
    .addOption(option.reuseOption())
    .addOption(option.shardOption())
    .addOption(option.outOption())
    .addOption(option.junitOption())
    .action(async (flags) => {
      const { check } = await import('../../flows/check.ts');
      const { mergeBase } = await import('../../git/base.ts');
      const session = cli.session();
      const base = flags.base === undefined ? undefined : await mergeBase(session.root, flags.base);
      const { label, reuse, shard } = flags;
      await cli.finish(await check(session, { base, label, reuse, shard }), flags);
    });
};
