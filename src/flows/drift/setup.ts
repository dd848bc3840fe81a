import { resolve } from 'node:path';
import type { Baseline } from '../../core/baseline.ts';
import type { Night, NightSetup } from '../../core/history.ts';
import { listDefinitions, type Suite } from '../../core/suite.ts';
import { describeSetupChanges, findLastGoodNight } from '../../report/drift/changes.ts';
import type { SetupChanges } from '../../report/drift/night.ts';
import { configPath, getAttemptSettings } from '../../suite/config/config.ts';
import { getPolicy } from '../../suite/fingerprints.ts';
import { openTestedHarness } from '../../suite/harness/repository.ts';
import { digest } from '../../system/files/digest.ts';
import { fromGitPath, git, listTrackedFiles } from '../../system/git/git.ts';
import { countRest } from '../../text/wording.ts';

const mostCommits = 20;

/** Raise this when passbar takes other files to be harness, so that a history does not show that as a change. */
const harnessRules = 4;

/** Returns undefined outside a git repository. */
export const readHeadCommit = (root: string): Promise<string | undefined> =>
  git(root, ['rev-parse', 'HEAD']).then(
    (sha) => sha.trim(),
    () => undefined,
  );

/** Untracked files are no change to the repository, and a script replaces the model, so both are left out. */
export async function digestHarness(suite: Suite, written: string[] = []): Promise<string> {
  const { root, config } = suite;
  const tracked = new Set(await listTrackedFiles(root).catch(() => []));
  const scripts = listDefinitions(config).flatMap((agent) => agent.script ?? []);
  const apart = new Set([...scripts, ...written].map((file) => resolve(root, file)));
  const counts = (file: string) => !apart.has(resolve(root, file)) && (tracked.size === 0 || tracked.has(file));
  // Histories store this digest, so the settings enter it only when the suite has some.
  const settings = Object.entries(getAttemptSettings(config));
  return digest([config.agents, openTestedHarness(suite, Object.entries(config.agents)).digest(counts), ...settings]);
}

export async function readRepositorySetup(
  suite: Suite,
  written: string[],
): Promise<Pick<NightSetup, 'commit' | 'harness' | 'harness_rules' | 'judge' | 'user'>> {
  const [commit, harness] = [await readHeadCommit(suite.root), await digestHarness(suite, written)];
  const { judge, user } = getPolicy(suite);
  return { commit, harness, harness_rules: harnessRules, judge: judge?.fingerprint, user: user?.fingerprint };
}

/** The newest commit comes first. The list is empty if git lacks the earlier commit, as in a shallow checkout. */
async function harnessCommits(suite: Suite, from: string | undefined): Promise<string[]> {
  const { root, dir, project, config } = suite;
  if (!from || !/^[0-9a-f]+$/.test(from)) return [];
  const harness = openTestedHarness(suite, Object.entries(config.agents));
  const isHarness = (file: string) => file === configPath(dir) || harness.includes(file);
  const args = ['log', '-z', '--name-only', '--no-relative', '--format=%x01%h %s', `${from}..HEAD`, '--'];
  const log = await git(root, args).catch(() => '');
  const commits = log.split('\x01').flatMap((entry) => {
    const [title = '', ...files] = entry.split(/\0\n?/).filter(Boolean);
    return files.some((file) => isHarness(fromGitPath(project.prefix, file))) ? [title] : [];
  });
  return [...commits.slice(0, mostCommits), ...countRest(commits, mostCommits, '')];
}

/**
 * Finds what changed since the last good nightly run before `since`. If there is none, it compares with the baseline.
 */
export async function findSetupChanges(
  suite: Suite,
  { nights, baseline, since, tonight }: { nights: Night[]; baseline?: Baseline; since: string; tonight: Night },
): Promise<SetupChanges> {
  const good = findLastGoodNight(nights, since);
  const before = good ?? baseline;
  return {
    good,
    lines: before ? describeSetupChanges(before, tonight, await harnessCommits(suite, good?.commit)) : [],
  };
}
