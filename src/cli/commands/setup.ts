import { InvalidArgumentError } from '@commander-js/extra-typings';
import { plainText } from '../../text/plain-text.ts';
import type { AddCommand } from '../console.ts';
import { parsePositiveInteger, repeatableOption } from '../options.ts';

export const addDemo: AddCommand = (program, cli) => {
  program
    .command('demo')
    .description('see the gate and a nightly run at work, without an API key')
    .action(async () => {
      const { demo, renderScene } = await import('../../flows/demo.ts');
      const { scriptedNotice } = await import('../../report/headline.ts');
      cli.print(`The real gate, on a temporary copy of passbar's own suite.\n${scriptedNotice}\n`);
      let number = 0;
      for await (const scene of demo(cli.session())) {
        cli.print(renderScene({ ...scene, title: `${++number}. ${scene.title}` }, cli.terminal));
        if (scene.asExpected) continue;
        cli.warn('This step did not end as expected.');
        return cli.exitWith(scene.report.verdict === 'inconclusive' ? 3 : 1);
      }
      cli.print('To gate your own agent, run `passbar init` in its repository.');
    });
};

function hostedAction(text: string): string {
  if (/^[\w-]+\/passbar(@[\w./-]+)?$/.test(text)) return text.includes('@') ? text : `${text}@v0`;
  throw new InvalidArgumentError(
    'Give the repository as in your-org/passbar, or with a tag as in your-org/passbar@v0.2.0.',
  );
}

function codeOwner(text: string): string {
  if (/^@?[\w-]+(\/[\w.-]+)?$/.test(text)) return text.replace(/^@?/, '@');
  throw new InvalidArgumentError('Give a GitHub user or team, as in @maintainer or @your-org/your-team.');
}

export const addInit: AddCommand = (program, cli) => {
  program
    .command('init')
    .description("find the project's harness, and write a starter suite and workflows, without overwriting any file")
    .option('--owner <user-or-team>', 'who reviews changes to the gate, for CODEOWNERS', codeOwner)
    .option(
      '--action <owner/passbar>',
      'the repository that hosts the Action, for the workflows; add @tag for another tag than v0',
      hostedAction,
    )
    .action(async (options) => {
      const { init, describeScaffold } = await import('../../flows/init/init.ts');
      const session = cli.session();
      cli.print(plainText(describeScaffold(await init(session, options), session)));
    });
};

export const addValidate: AddCommand = (program, cli) => {
  program
    .command('validate')
    .description(
      "report every problem in the suite's files, and forecast what the gate will catch, without calling a model",
    )
    .action(async () => {
      const { validate } = await import('../../flows/validate/validate.ts');
      const { renderValidation } = await import('../../flows/validate/terminal.ts');
      cli.print(renderValidation(await validate(cli.session()), cli.terminal));
    });
};

const examples = `
Examples:
  passbar import promptfooconfig.yaml
  passbar import skills/release-notes/evals
  passbar import questions.jsonl --map prompt=question --map expected=answer --limit 100`;

export const addImport: AddCommand = (program, cli) => {
  program
    .command('import')
    .description(
      'write cases from promptfoo, `claude plugin eval`, skill-creator or a data set, without overwriting any file',
    )
    .argument('<path>', 'a file, or a folder to search')
    .addOption(repeatableOption('--map <key=field>', "for a data set: which field fills a case's key"))
    .option('--limit <n>', 'import a sample of at most this many cases', parsePositiveInteger)
    .option('--agent <name>', 'the agent that answers the cases')
    .option('--category <name>', 'the category of the cases that have none')
    .option('--skill <name>', 'for trigger tests: the skill (default: the nearest SKILL.md)')
    .addHelpText('after', examples)
    .action(async (path, flags) => {
      const { importCases, describeImport } = await import('../../flows/import/import.ts');
      const session = cli.session();
      const result = await importCases(session, path, flags);
      cli.print(plainText(describeImport(result, session)));
      if (!result.entries.some(({ status }) => !status || status === 'kept')) cli.exitWith(2);
    });
};
