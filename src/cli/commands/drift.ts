import { resolve } from 'node:path';
import { Option } from '@commander-js/extra-typings';
import type { Session } from '../../core/session.ts';
import type { AddCommand, Cli } from '../console.ts';
import * as option from '../options.ts';

export const historyOption = () =>
  new Option('--history <file>', 'the history of nightly runs (default: under .passbar)');

export const updateBaselineOption = () =>
  new Option('--update-baseline', 'record new cases and lasting improvements in the baseline');

interface Flags {
  updateBaseline?: boolean;
  history?: string;
  keyFile?: string;
  label?: string;
  out?: string;
  junit?: string;
}

export async function driftAndShow(cli: Cli, session: Session, flags: Flags, shards?: string[]): Promise<void> {
  const { drift } = await import('../../flows/drift/drift.ts');
  const { renderNight } = await import('../../flows/drift/terminal.ts');
  const history = flags.history && resolve(session.root, flags.history);
  const written = [flags.out, flags.junit].flatMap((file) => (file ? resolve(session.root, file) : []));
  const options = { history, written, label: flags.label, updateBaseline: flags.updateBaseline, shards };
  const stored = await drift(await option.withKeyFile(session, flags.keyFile), options);
  await cli.finish(stored.report, flags);
  cli.print(`\n${renderNight(stored, cli.terminal)}`);
  const { before, after } = stored.proposal ?? {};
  if (!after) return;
  const { renderBaselineChange } = await import('../../report/baseline-change.ts');
  const { baselinePath } = await import('../../baseline/format.ts');
  cli.print(`\n${renderBaselineChange({ before, after, weakenings: [] }, 'terminal')}\n`);
  cli.print(`Wrote ${baselinePath(session.evals)}. Commit it.`);
}

export const addDrift: AddCommand = (program, cli) => {
  program
    .command('drift')
    .description('run every case and hold-out, and compare them with the baseline and with earlier nightly runs')
    .addOption(historyOption())
    .addOption(updateBaselineOption())
    .option('--newest-cli', 'try the installed coding CLI, whatever `cli_version` says, with a history of its own')
    .addOption(option.keyFileOption())
    .addOption(option.labelOption())
    .addOption(option.shardOption())
    .addOption(option.outOption())
    .addOption(option.junitOption())
    .action(async (flags) => {
      const session = { ...cli.session(), newestCli: flags.newestCli };
      if (!flags.shard) return driftAndShow(cli, session, flags);
      const { measureShard } = await import('../../flows/drift/night.ts');
      await cli.finish(await measureShard(session, flags), flags);
    });
};
