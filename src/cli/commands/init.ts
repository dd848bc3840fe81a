import { InvalidArgumentError } from '@commander-js/extra-typings';
import { plainText } from '../../report/plain-text.ts';
import type { AddCommand } from '../context.ts';

function codeOwner(text: string): string {
  if (/^@?[\w-]+(\/[\w.-]+)?$/.test(text)) return text.replace(/^@?/, '@');
  throw new InvalidArgumentError('Give a GitHub user or team, as in @maintainer or @your-org/your-team.');
}

export const addInit: AddCommand = (program, cli) => {
  program
    .command('init')
    .description("find the project's harness, and write a starter suite and workflows; overwrites nothing")
    .option('--owner <user-or-team>', 'who reviews changes to the gate, for CODEOWNERS', codeOwner)
    .action(async ({ owner }) => {
      const { init } = await import('../../flows/init.ts');
      const { describeScaffold } = await import('../../flows/init/summary.ts');
      const session = cli.session();
      cli.print(plainText(describeScaffold(await init(session, owner), session)));
    });
};
