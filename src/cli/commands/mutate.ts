import { InvalidArgumentError, Option } from '@commander-js/extra-typings';
import { parseShare } from '../../core/policy.ts';
import type { Session } from '../../core/session.ts';
import type { AddCommand } from '../console.ts';
import * as option from '../options.ts';

function parseMinimum(text: string): number {
  const share = parseShare(text);
  if (share >= 0 && share <= 1) return share;
  throw new InvalidArgumentError('Write it as 60%, 0.6 or 3/5.');
}

const filesArgument = ['[files...]', 'only the rules in these harness files, folders or globs'] as const;
const baseOption = () =>
  new Option('--base <ref>', 'only the rules added or edited since the merge base with this ref');
const agentOption = () => option.repeatableOption('--agent <name>', "only this agent's rules");

async function readRuleOptions({ root }: Session, files: string[], flags: { agent?: string[]; base?: string }) {
  const { openMergeBase } = await import('../../project/revision.ts');
  const base = flags.base === undefined ? undefined : await openMergeBase(root, flags.base);
  return { files, agents: flags.agent, base };
}

export const addMutate: AddCommand = (program, cli) => {
  program
    .command('mutate')
    .description("remove the harness's rules in a temporary copy, and show which of them no case notices")
    .argument(...filesArgument)
    .option('--min <share>', 'fail if less than this share of the rules is guarded, such as 60%', parseMinimum)
    .addOption(baseOption())
    .addOption(agentOption())
    .addOption(new Option('--dry-run', 'list the rules and the estimate, and call no model').conflicts(['min', 'out']))
    .addOption(option.labelOption())
    .addOption(option.outOption())
    .action(async (files, flags) => {
      const { mutate, previewMutation } = await import('../../flows/mutate/mutate.ts');
      const session = cli.session();
      const options = await readRuleOptions(session, files, flags);
      if (!flags.dryRun)
        return cli.finish(await mutate(session, { ...options, min: flags.min, label: flags.label }), flags);
      const { renderRules } = await import('../../flows/mutate/terminal.ts');
      const { rules, notes } = await previewMutation(session, options);
      cli.print(renderRules(rules, notes, cli.terminal));
    });
};

export const addSuggest: AddCommand = (program, cli) => {
  program
    .command('suggest')
    .description('have a model draft cases for unguarded rules, and keep those that are proved, for you to review')
    .argument(...filesArgument)
    .option('--from <report>', 'take the unguarded rules from a report of `mutate`, instead of finding them again')
    .addOption(baseOption())
    .addOption(agentOption())
    .option('--max <n>', 'the most rules to draft cases for', option.parsePositiveInteger)
    .option('--model <name>', "the model that writes the drafts (default: the judge's, or else an agent's)")
    .option('--out <file>', "a new YAML file for the proved cases (default: suggested.yaml in the suite's folder)")
    .action(async (files, flags) => {
      const { suggestCases } = await import('../../flows/suggest/suggest.ts');
      const { renderSuggestions } = await import('../../flows/suggest/terminal.ts');
      const session = cli.session();
      const { from, max, model, out } = flags;
      const result = await suggestCases(session, {
        ...(await readRuleOptions(session, files, flags)),
        from,
        max,
        model,
        out,
      });
      cli.print(renderSuggestions(result, cli.terminal));
      if (result.gaps.length > 0 || result.rules.some(({ unfinished }) => unfinished)) cli.exitWith(3);
    });
};
