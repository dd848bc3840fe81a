import { resolve } from 'node:path';
import { Option } from '@commander-js/extra-typings';
import type { Session } from '../../core/session.ts';
import type { BaselineOptions } from '../../flows/baseline/baseline.ts';
import { type AddCommand, type Cli, exitCodes } from '../console.ts';
import * as option from '../options.ts';

export const addBaseline: AddCommand = (program, cli) => {
  const command = program
    .command('baseline')
    .description('run the cases, and record their results as the baseline')
    .option('--new', 'measure only new and edited cases')
    .option('--runs <n>', 'attempts of each case (default: `baseline_runs`)', option.parsePositiveInteger)
    .addOption(
      new Option('--from <report>', 'record from a report, without calling a model').conflicts(['runs', 'shard']),
    )
    .addOption(option.noteOption())
    .addOption(option.acceptOption())
    .addOption(option.byOption())
    .option('--base <ref>', 'find weakenings against the merge base with this ref, as `check` will')
    .addOption(option.keyFileOption())
    .option('--skip-holdouts', "keep the hold-outs' counts as they are")
    .addOption(
      new Option('--resolve', 'resolve a merge conflict in the baseline, without calling a model').conflicts([
        'new',
        'from',
        'runs',
      ]),
    );
  option
    .addFilters(command)
    .addOption(option.reuseOption())
    .addOption(option.shardOption())
    .addOption(option.outOption())
    .action(async (flags) => {
      if (flags.resolve) return resolveConflict(cli);
      const { openMergeBase } = await import('../../project/revision.ts');
      const session = await option.withKeyFile(cli.session(), flags.keyFile);
      const { root } = session;
      const { runs, note, accept, by, skipHoldouts, reuse, shard } = flags;
      const base = flags.base === undefined ? undefined : await openMergeBase(root, flags.base);
      const from = flags.from === undefined ? undefined : resolve(root, flags.from);
      const filters = option.pickFilters(flags);
      await recordAndShow(
        cli,
        session,
        { onlyNew: flags.new, runs, note, accept, by, skipHoldouts, reuse, shard, base, from, filters },
        flags.out,
      );
    });
};

export async function recordAndShow(cli: Cli, session: Session, options: BaselineOptions, out?: string) {
  const { recordBaseline } = await import('../../flows/baseline/baseline.ts');
  const { report, before, after, weakenings, written } = await recordBaseline(session, options);
  if (!after) {
    await cli.finish(report, { out });
    if (report.reasons[0]?.code === 'holdouts_unopened') cli.warn('To record without them, pass --skip-holdouts.');
    return;
  }

  const { renderBaselineChange } = await import('../../report/baseline-change.ts');
  const { formatReport } = await import('../../store/report.ts');
  const { baselinePath } = await import('../../baseline/format.ts');
  await cli.save(out, () => formatReport(report));
  cli.print(`${renderBaselineChange({ before, after, weakenings }, 'terminal')}\n`);
  for (const { message } of [...report.warnings, ...report.reasons]) cli.warn(message);
  if (written) cli.print(`Wrote ${baselinePath(session.evals)}. Commit it.`);
  cli.exitWith(exitCodes[report.verdict]);
}

async function resolveConflict(cli: Cli): Promise<void> {
  const { resolveBaseline } = await import('../../flows/baseline/resolve.ts');
  const { baselinePath } = await import('../../baseline/format.ts');
  const session = cli.session();
  for (const { message } of await resolveBaseline(session)) cli.warn(message);
  cli.print(`Resolved the conflict. Run \`git add ${baselinePath(session.evals)}\` and continue the merge.`);
}
