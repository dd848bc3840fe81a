import { join, resolve } from 'node:path';
import type { AddCommand } from '../console.ts';
import { outOption } from '../options.ts';

export const addRegrade: AddCommand = (program, cli) => {
  program
    .command('regrade')
    .description("grade a report's stored attempts with the current checks and rubrics, without calling an agent")
    .argument('[report]', 'a report file (default: the latest)')
    .addOption(outOption())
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
