import { join, resolve } from 'node:path';
import { UsageError } from '../../core/errors.ts';
import { type AddCommand, type Cli, exitCodes } from '../console.ts';
import * as option from '../options.ts';

export const addCompare: AddCommand = (program, cli) => {
  const command = program
    .command('compare')
    .description('compare two reports, or run two models side by side, and fail if the second is worse')
    .argument('[before]', 'a report, or any JSON with `rows` of `id`, `pass` and `score`')
    .argument('[after]', 'a second report of the same kind')
    .addOption(option.repeatableOption('--model <name>', "run this model beside the config's, or beside another"))
    .addOption(option.repeatableOption('--without <glob>', 'run the agents without and with these harness files'))
    .option('--runs <n>', 'first attempts of each case on each side (default: `runs`)', option.parsePositiveInteger);
  option
    .addFilters(command)
    .addOption(option.labelOption())
    .addOption(option.outOption())
    .action(async (before, after, { out, ...flags }) => {
      if (before && after && Object.keys(flags).length === 0) return compareReports(cli, before, after, out);
      const { model: models, without, runs, label } = flags;
      if (before !== undefined || !(models || without)) {
        const fix = 'Name two reports and no option but --out, or name no report and give --model or --without.';
        throw new UsageError({ message: 'It is not clear what to compare.', fix });
      }
      const { compareSideBySide } = await import('../../flows/compare/side-by-side.ts');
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

export const addRegrade: AddCommand = (program, cli) => {
  program
    .command('regrade')
    .description("grade a report's stored attempts with the current checks and rubrics, without calling an agent")
    .argument('[report]', 'a report file (default: the latest)')
    .addOption(option.outOption())
    .action(async (file, { out }) => {
      const { regrade } = await import('../../flows/regrade.ts');
      const { renderRegrade } = await import('../../flows/compare/terminal.ts');
      const { before, after } = await regrade(cli.session(), file);
      await cli.finish(after, { out });
      cli.print(`\n${renderRegrade(before, after, cli.terminal)}`);
    });
};

export const addView: AddCommand = (program, cli) => {
  program
    .command('view')
    .description('write a report and its transcripts as one HTML page')
    .argument('[report]', 'a report file (default: the latest run)')
    .option('--out <file>', 'where to write the page (default: under .passbar/views)')
    .option('--history <file>', 'the nightly runs to chart (default: those that `drift` kept here)')
    .action(async (file, options) => {
      const { writeView } = await import('../../flows/view.ts');
      const { findLatestReport, readReport } = await import('../../store/report.ts');
      const { prepareStateFile } = await import('../../store/state.ts');
      const session = cli.session();
      const { root } = session;
      const report = await readReport(file ? resolve(root, file) : findLatestReport(root));
      const out = options.out ? resolve(root, options.out) : join(root, prepareStateFile(root, 'views', 'report.html'));
      await writeView(session, { report, out, history: options.history && resolve(root, options.history) });
      cli.print(`Wrote ${out}`);
    });
};
