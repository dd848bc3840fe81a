import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { getInput } from '@actions/core';
import { UsageError } from '../core/errors.ts';
import { parseShard } from '../core/report.ts';
import { gitSucceeds } from '../system/git/history.ts';

export type Inputs = Awaited<ReturnType<typeof readInputs>>;

const defaultModes = new Map([
  ['pull_request', 'check'],
  ['merge_group', 'check'],
  ['issue_comment', 'accept'],
  ['schedule', 'drift'],
]);

const variables = {
  'anthropic-api-key': 'ANTHROPIC_API_KEY',
  'claude-code-oauth-token': 'CLAUDE_CODE_OAUTH_TOKEN',
  'holdout-key': 'PASSBAR_HOLDOUT_KEY',
};

/** Returns the keys from the inputs under the names that flows read. An empty input keeps the step's own variable. */
export const readKeyInputs = (): Record<string, string> =>
  Object.fromEntries(
    Object.entries(variables).flatMap(([name, key]) => (getInput(name) ? [[key, getInput(name)]] : [])),
  );

export const badInput = (name: string, fix: string) =>
  new UsageError({ message: `The input \`${name}\` is ${getInput(name) ? `"${getInput(name)}"` : 'empty'}.`, fix });

function oneOf<const T extends string>(name: string, choices: T[], fallback: string | undefined): T {
  const choice = choices.find((choice) => choice === (getInput(name).toLowerCase() || fallback));
  if (!choice) throw badInput(name, `Set it to one of: ${choices.join(', ')}.`);
  return choice;
}

const flag = (name: string) => oneOf(name, ['true', 'false'], 'false') === 'true';

/** A glob that matches nothing gives an empty list, which the merge reports as missing shards. */
async function shardReports(root: string): Promise<string[] | undefined> {
  if (!getInput('shards')) return undefined;
  if (getInput('shard'))
    throw badInput('shard', 'Give `shard` to the measuring jobs, and `shards` to the merging job.');
  const { glob } = await import('tinyglobby');
  return (await glob(getInput('shards').split(/\s*\n\s*/), { cwd: root, absolute: true, dot: true })).sort();
}

/** A committed journal could contain any attempts that a pull request's author wants. */
async function mayReuse(root: string, warn: (text: string) => void): Promise<boolean | undefined> {
  if (!getInput('reuse')) return undefined;
  if (!flag('reuse')) return false;
  const committed = await gitSucceeds(root, ['ls-files', '--error-unmatch', '.passbar']);
  if (committed) warn('No attempt was reused, because `.passbar` is committed. Remove it from git.');
  return committed ? undefined : true;
}

export async function readInputs(event: string, warn: (text: string) => void) {
  const root = resolve(getInput('working-directory'));
  if (!existsSync(root)) throw badInput('working-directory', 'Name a folder of the checked-out repository.');
  const token = getInput('github-token');
  if (!token) throw badInput('github-token', "Leave it out to use the workflow's own token.");
  return {
    mode: oneOf('mode', ['check', 'accept', 'drift', 'baseline'], defaultModes.get(event)),
    token,
    root,
    evals: getInput('evals') || 'evals',
    scripted: flag('scripted'),
    junit: getInput('junit'),
    reuse: await mayReuse(root, warn),
    mutate: flag('mutate'),
    shard: getInput('shard') ? parseShard(getInput('shard')) : undefined,
    shards: await shardReports(root),
    pullRequest: getInput('pull-request').replace(/^#/, ''),
    commit: getInput('commit').toLowerCase(),
    note: getInput('note'),
    accept: getInput('accept') ? [getInput('accept')] : undefined,
    from: getInput('from') ? resolve(root, getInput('from')) : undefined,
    onlyNew: oneOf('cases', ['all', 'new'], 'all') === 'new',
    newestCli: flag('newest-cli'),
    updateBaseline: flag('update-baseline'),
    label: getInput('issue-label') || 'passbar-drift',
    assignees: getInput('assignees').match(/[^\s,@]+/g) ?? [],
    historyBranch: getInput('history-branch') || 'passbar-history',
  };
}
