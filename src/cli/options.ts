import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option, type OptionValues } from '@commander-js/extra-typings';
import { UsageError } from '../core/errors.ts';
import { type Filters, parseShard } from '../core/report.ts';
import type { Session } from '../core/session.ts';

export function parsePositiveInteger(text: string): number {
  if (/^[1-9]\d{0,5}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 1 to 999999.');
}

export const repeatableOption = <Flags extends string>(flags: Flags, description: string) =>
  new Option(flags, `${description}; may be repeated`).argParser((value, earlier: string[] = []) => [
    ...earlier,
    value,
  ]);

/** Adds the options that choose cases. `pickFilters` reads them. */
export const addFilters = <Args extends unknown[], Flags extends OptionValues>(command: Command<Args, Flags>) =>
  command
    .addOption(repeatableOption('--case <id>', 'only this case'))
    .addOption(repeatableOption('--category <name>', 'only this category'))
    .addOption(repeatableOption('--tag <tag>', 'only cases with this tag'))
    .addOption(repeatableOption('--agent <name>', "only this agent's cases"))
    .option('--smoke', 'only smoke cases');

export const outOption = () => new Option('--out <file>', 'write the report as JSON');
export const junitOption = () => new Option('--junit <file>', 'write the report as JUnit XML');
export const labelOption = () => new Option('--label <label>', "a name for the run, stored as the report's `version`");
export const reuseOption = () => new Option('--reuse', 'reuse matching attempts from the last 24 hours');
export const shardOption = () =>
  new Option('--shard <i/n>', 'run one part of the cases, for `merge` to combine').argParser(parseShard);
export const noteOption = () => new Option('--note <text>', "why the baseline's weakenings are accepted");
export const acceptOption = () =>
  repeatableOption('--accept <ids>', 'the cases whose drops are accepted, `all` or `none` (default: `none`)');
export const byOption = () => new Option('--by <name>', "who accepts them (default: git's user.name)");

export const pickFilters = ({ case: ids, category, tag, agent, smoke }: Filters): Filters => ({
  case: ids,
  category,
  tag,
  agent,
  smoke,
});

export const keyFileOption = () =>
  new Option('--key-file <file>', 'a file that contains the hold-out key (default: PASSBAR_HOLDOUT_KEY)');

export async function withKeyFile(session: Session, file: string | undefined): Promise<Session> {
  if (file === undefined) return session;
  const { readText } = await import('../system/files/read.ts');
  const key = await readText(resolve(session.root, file));
  if (key !== undefined) return { ...session, env: { ...session.env, PASSBAR_HOLDOUT_KEY: key } };
  throw new UsageError({ file, message: 'There is no such file.', fix: 'Name the file that contains the secret key.' });
}
