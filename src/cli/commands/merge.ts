import { resolve } from 'node:path';
import type { AddCommand } from '../context.ts';
import { keyFileOption, withKeyFile } from '../holdout-key.ts';
import * as option from '../options.ts';
import { recordAndShow } from './baseline.ts';
import { driftAndShow, historyOption } from './drift.ts';

export const addMerge: AddCommand = (program, cli) => {
  program
    .command('merge')
    .description("finish a sharded run from its shards' reports")
    .argument('<reports...>', 'what each `--shard i/n --out FILE` wrote')
    .addOption(option.noteOption())
    .addOption(option.byOption())
    .addOption(historyOption())
    .addOption(keyFileOption())
    .addOption(option.labelOption())
    .addOption(option.outOption())
    .addOption(option.junitOption())
    .action(async (files, flags) => {
      const { readShard } = await import('../../flows/shards.ts');
      const { root } = cli.session();
      const shards = files.map((file) => resolve(root, file));
      const first = await readShard(shards[0] ?? '');
      const session = await withKeyFile({ ...cli.session(), scripted: first.scripted }, flags.keyFile);
      const options = { ...first.shard.options, shards, label: flags.label };

      if (first.mode === 'drift') return driftAndShow(cli, session, flags, shards);
      if (first.mode === 'baseline')
        return recordAndShow(cli, session, { ...options, note: flags.note, by: flags.by }, flags.out);
      if (first.mode === 'check') {
        const { check } = await import('../../flows/check.ts');
        const { baseAt } = await import('../../git/base.ts');
        const base = first.base === undefined ? undefined : await baseAt(root, first.base);
        return cli.finish(await check(session, { ...options, base }), flags);
      }
      const { run } = await import('../../flows/run.ts');
      await cli.finish(await run(session, options), flags);
    });
};
