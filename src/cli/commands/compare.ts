import { resolve } from 'node:path';
import { UsageError } from '../../core/errors.ts';
import { type AddCommand, type Cli, exitCodes } from '../console.ts';
import * as option from '../options.ts';

export const addCompare: AddCommand = (program, cli) => {
  program
    .command('compare')
    .description('compare two reports, or run two models side by side, and fail if the second is worse')
    .argument('[before]', 'a report, or any JSON with `rows` of `id`, `pass` and `score`')
    .argument('[after]', 'a second report of the same kind')
    .addOption(option.repeatableOption('--model <name>', "run this model beside the config's, or beside another"))
    .addOption(option.repeatableOption('--without <glob>', 'run the agents without and with these harness files'))
    .option('--runs <n>', 'first attempts of each case on each side (default: `runs`)', option.parsePositiveInteger)
    .addOption(option.caseOption())
    .addOption(option.categoryOption())
    .addOption(option.tagOption())
    .addOption(option.agentOption())
    .addOption(option.smokeOption())
    .addOption(option.labelOption())
    .addOption(option.outOption())
    .action(async (before, after, { out, ...flags }) => {
      if (before && after && Object.keys(flags).length === 0) return compareReports(cli, before, after, out);
      const { model: models, without, runs, label } = flags;
      if (before !== undefined || !(models || without)) {
        const fix = 'Name two reports and no option but --out, or name no report and give --model or --without.';
        throw new UsageError({ message: 'It is not clear what to compare.', fix });
      }
      const { compareSideBySide } = await import('../../flows/compare/sides.ts');
      const options = { models, without, runs, label, filters: option.pickFilters(flags) };
      await cli.finish(await compareSideBySide(cli.session(), options), { out });
    });
};

async function compareReports(cli: Cli, before: string, after: string, out: string | undefined): Promise<void> {
  const { compare } = await import('../../flows/compare/reports.ts');
  const { comparisonSummary, renderComparison } = await import('../../flows/compare/terminal.ts');
  const { formatReport } = await import('../../store/report.ts');
  const { root } = cli.session();
  const comparison = await compare(resolve(root, before), resolve(root, after));
  await cli.save(out, () => formatReport(comparison));
  cli.print(renderComparison(comparison, cli.terminal));
  if (comparison.verdict !== 'pass') cli.warn(comparisonSummary(comparison));
  cli.exitWith(exitCodes[comparison.verdict]);
}
