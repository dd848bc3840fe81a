import { resolve } from 'node:path';
import type { AddCommand } from '../console.ts';
import * as option from '../options.ts';
import { recordAndShow } from './baseline.ts';
import { driftAndShow, historyOption, updateBaselineOption } from './drift.ts';

export const addRun: AddCommand = (program, cli) => {
  const command = program
    .command('run')
    .description('run the cases and print the results')
    .option('--runs <n>', 'attempts of each case (default: `runs`)', option.parsePositiveInteger)
    .option('--model <name>', "the agents' model, in place of the config's");
  option
    .addFilters(command)
    .addOption(option.labelOption())
    .addOption(option.reuseOption())
    .addOption(option.shardOption())
    .addOption(option.outOption())
    .addOption(option.junitOption())
    .action(async (flags) => {
      const { run } = await import('../../flows/run/run.ts');
      const { runs, model, label, reuse, shard } = flags;
      await cli.finish(
        await run(cli.session(), { runs, model, label, reuse, shard, filters: option.pickFilters(flags) }),
        flags,
      );
    });
};

export const addCheck: AddCommand = (program, cli) => {
  program
    .command('check')
    .description('run the cases, and fail if the results are worse than the baseline')
    .option(
      '--base <ref>',
      'run only the cases affected by changes since the merge base with this ref, and use its baseline',
    )
    .option('--mutate', 'with --base, also warn of new or edited rules that no case guards')
    .addOption(option.labelOption())
    .addOption(option.reuseOption())
    .option('--no-reuse', 'replay no recording, and make every attempt live')
    .addOption(option.shardOption())
    .addOption(option.outOption())
    .addOption(option.junitOption())
    .action(async (flags) => {
      const { check } = await import('../../flows/check/check.ts');
      const { openMergeBase } = await import('../../project/revision.ts');
      const session = cli.session();
      const base = flags.base === undefined ? undefined : await openMergeBase(session.root, flags.base);
      const { label, reuse, shard, mutate } = flags;
      await cli.finish(await check(session, { base, label, reuse, shard, mutate }), flags);
    });
};

export const addMerge: AddCommand = (program, cli) => {
  program
    .command('merge')
    .description("finish a sharded run from its shards' reports")
    .argument('<reports...>', 'what each `--shard i/n --out FILE` wrote')
    .addOption(option.noteOption())
    .addOption(option.acceptOption())
    .addOption(option.byOption())
    .addOption(historyOption())
    .addOption(updateBaselineOption())
    .addOption(option.keyFileOption())
    .addOption(option.labelOption())
    .addOption(option.outOption())
    .addOption(option.junitOption())
    .action(async (files, flags) => {
      const { readShard } = await import('../../flows/run/shards.ts');
      const { root } = cli.session();
      const shards = files.map((file) => resolve(root, file));
      const first = await readShard(shards[0] ?? '');
      const session = await option.withKeyFile({ ...cli.session(), scripted: first.scripted }, flags.keyFile);
      const options = { ...first.shard.options, shards, label: flags.label };

      if (first.mode === 'drift') return driftAndShow(cli, session, flags, shards);
      if (first.mode === 'baseline')
        return recordAndShow(
          cli,
          session,
          { ...options, note: flags.note, accept: flags.accept, by: flags.by },
          flags.out,
        );
      if (first.mode === 'check') {
        const { check } = await import('../../flows/check/check.ts');
        const { openBase } = await import('../../project/revision.ts');
        const base = first.base === undefined ? undefined : await openBase(root, first.base);
        return cli.finish(await check(session, { ...options, base }), flags);
      }
      const { run } = await import('../../flows/run/run.ts');
      await cli.finish(await run(session, options), flags);
    });
};
