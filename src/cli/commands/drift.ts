import { resolve } from 'node:path';
import { Option } from '@commander-js/extra-typings';
import type { Session } from '../../core/session.ts';
import type { AddCommand, Cli } from '../console.ts';
import * as option from '../options.ts';
import { keyFileOption, withKeyFile } from '../options.ts';

export const historyOption = () =>
  new Option('--history <file>', 'the history of nightly runs (default: under .passbar)');

interface Flags {
  history?: string;
  keyFile?: string;
  label?: string;
  out?: string;
  junit?: string;
}

export async function driftAndShow(cli: Cli, session: Session, flags: Flags, shards?: string[]): Promise<void> {
  const { drift } = await import('../../flows/drift/drift.ts');
  const { renderNight } = await import('../../report/drift/terminal.ts');
  const history = flags.history && resolve(session.root, flags.history);
  const written = [flags.out, flags.junit].flatMap((file) => (file ? resolve(session.root, file) : []));
  const options = { history, written, label: flags.label, shards };
  const recorded = await drift(await withKeyFile(session, flags.keyFile), options);
  await cli.finish(recorded.report, flags);
  cli.print(`\n${renderNight(recorded, cli.terminal)}`);
}

export const addDrift: AddCommand = (program, cli) => {
  program
    .command('drift')
    .description('run every case and hold-out, and compare them with the baseline and with earlier nightly runs')
    .addOption(historyOption())
    .addOption(keyFileOption())
    .addOption(option.labelOption())
    .addOption(option.shardOption())
    .addOption(option.outOption())
    .addOption(option.junitOption())
    .action(async (flags) => {
      if (!flags.shard) return driftAndShow(cli, cli.session(), flags);
      const { measureShard } = await import('../../flows/drift/night.ts');
      await cli.finish(await measureShard(cli.session(), flags), flags);
    });
};
