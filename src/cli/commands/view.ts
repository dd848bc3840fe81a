import { join, resolve } from 'node:path';
import type { AddCommand } from '../context.ts';

export const addView: AddCommand = (program, cli) => {
  program
    .command('view')
    .description('write a report and its transcripts as one HTML page')
    .argument('[report]', 'a report file (default: the latest run)')
    .option('--out <file>', 'where to write the page (default: under .passbar/views)')
    .option('--history <file>', 'the nights to chart (default: those that `drift` kept here)')
    .action(async (file, options) => {
      const { writeView } = await import('../../flows/view.ts');
      const { latestReport, readReport } = await import('../../runner/reports.ts');
      const { stateFile } = await import('../../runner/state.ts');
      const session = cli.session();
      const { root } = session;
      const report = await readReport(file ? resolve(root, file) : latestReport(root));
      const out = options.out ? resolve(root, options.out) : join(root, stateFile(root, 'views', 'report.html'));
      await writeView(session, { report, out, history: options.history && resolve(root, options.history) });
      cli.print(`Wrote ${out}`);
    });
};
