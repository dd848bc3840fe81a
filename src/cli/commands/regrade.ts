import type { AddCommand } from '../context.ts';
import { outOption } from '../options.ts';

export const addRegrade: AddCommand = (program, cli) => {
  program
    .command('regrade')
    .description("grade a report's stored attempts with today's checks and rubrics, calling no agent")
    .argument('[report]', 'a report file (default: the latest)')
    .addOption(outOption())
    .action(async (file, { out }) => {
      const { regrade } = await import('../../flows/regrade.ts');
      const { renderRegrade } = await import('../../report/regrade.ts');
      const { before, after } = await regrade(cli.session(), file);
      await cli.finish(after, { out });
      cli.print(`\n${renderRegrade(before, after, cli.terminal)}`);
    });
};
