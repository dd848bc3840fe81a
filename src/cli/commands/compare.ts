import { resolve } from 'node:path';
import { exitCodes } from '../console.ts';
import type { AddCommand } from '../context.ts';
import { outOption } from '../options.ts';

export const addCompare: AddCommand = (program, cli) => {
  program
    .command('compare')
    .description('align two reports by id, and fail if a case went from pass to fail')
    .argument('<before>', 'a report, or any JSON with `rows` of `id`, `pass` and `score`')
    .argument('<after>', 'another')
    .addOption(outOption())
    .action(async (before, after, { out }) => {
      const { compare } = await import('../../flows/compare.ts');
      const { comparisonSummary, renderComparison } = await import('../../report/comparison.ts');
      const { formatReport } = await import('../../runner/reports.ts');
      const { root } = cli.session();
      const comparison = await compare(resolve(root, before), resolve(root, after));
      await cli.save(out, () => formatReport(comparison));
      cli.print(renderComparison(comparison, cli.terminal));
      if (comparison.verdict !== 'pass') cli.warn(comparisonSummary(comparison));
      cli.exitWith(exitCodes[comparison.verdict]);
    });
};
