import type { AddCommand } from '../context.ts';

export const addValidate: AddCommand = (program, cli) => {
  program
    .command('validate')
    .description("report every problem in the suite's files, and what to expect of the gate; calls no model")
    .action(async () => {
      const { validate } = await import('../../flows/validate.ts');
      const { renderValidation } = await import('../../report/validation.ts');
      cli.print(renderValidation(await validate(cli.session()), cli.terminal));
    });
};
