import { join, posix } from 'node:path';
import { getAgentType } from '../../agents/registry.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import type { Environment } from '../../core/environment.ts';
import type { Suite } from '../../core/suite.ts';
import { isSuiteFile } from '../../project/files.ts';
import { openHarness } from '../../project/harness.ts';
import { envFile, lstatIfPresent } from '../../project/lending.ts';
import type { FileReads } from '../../project/reads.ts';
import type { Borrowed } from '../../project/revision.ts';
import { readText } from '../../system/files/read.ts';
import { isCodeFile } from '../../system/imports/follow.ts';

/** Why a fall that the base shares may come from the change even so. */
export interface Doubt {
  note: string;
  /** The change touches something that a copy cannot undo. Otherwise there is only no evidence. */
  isKnown: boolean;
}

/** What is known of one agent on the base commit. */
export interface BaseRun {
  suite: Suite;
  before: AgentDefinition;
  now: AgentDefinition;
  made: Borrowed;
  /** Undefined if no attempt ran here. */
  reads: FileReads | undefined;
}

/** These take effect before passbar starts, so both sides get the head's. */
const setupFile =
  /(^|\/)(\.github\/(workflows|actions)\/|\.circleci\/|\.gitlab-ci\.yml$|(docker-)?compose[\w.-]*\.ya?ml$|\.(envrc|nvmrc|tool-versions|python-version)$)/;
export const aboutProject = /(^|\/)((README|CHANGELOG|CONTRIBUTING|LICENSE)[^/]*|\.git(ignore|attributes))$/;
const docOrTest = /(^|\/)(docs?|tests?|__tests__)\/|\.(test|spec)\.\w+$|(^|\/)test_[^/]+\.py$/;
const callsFixedPort = /\b(localhost|127\.0\.0\.1|0\.0\.0\.0):\d+/;
const opensFixedPort = /(\blisten\(|--port\W+|Server\(\([^,]*, *)[1-9]\d{3,4}\b/;

/** passbar itself reads the files of any other agent, from the copy. */
export const runsCode = (agent: AgentDefinition): boolean => getAgentType(agent).runsCode?.(agent) ?? true;

const listTouched = ({ suite, made }: BaseRun) =>
  made.sources.filter(
    (path) => !isSuiteFile(suite.dir, path) && !aboutProject.test(path) && !made.installed.includes(path),
  );

const getStem = (path: string) => posix.basename(path).replace(/(?<=.)\..*/, '');

/** After an attempt on the base, says which file it used that may have been built from the head. */
export async function findHeadOutput(run: BaseRun, reads: FileReads): Promise<string | undefined> {
  const { suite, before, now, made } = run;
  const harness = openHarness(suite.project, before, now);
  const borrowed = (await reads.listBorrowed()).filter((path) => !envFile.test(path));
  const generated = harness.files.filter((path) => made.isIgnored(path) && !envFile.test(path));
  // The base need not build them all, since some may be the head's alone.
  const buildsItself = (await Promise.all(generated.map(reads.isBuilt))).includes(true);
  const missing = generated.find((path) => !buildsItself || borrowed.includes(path));
  if (missing || borrowed.length === 0) return missing;
  const touched = listTouched(run).filter(harness.includes);
  // A build seldom removes what it made from a file that only the head has.
  const stems = new Set(touched.filter(reads.isAdded).map(getStem));
  const unread = await Promise.all(
    (await reads.listUnread(touched)).map((path) => lstatIfPresent(join(suite.root, path))),
  );
  // What is older than every unread change cannot have been built from one.
  const firstChange = Math.min(...unread.map((stats) => stats?.mtimeMs ?? 0));
  for (const path of borrowed) {
    const builtAt = (await lstatIfPresent(join(suite.root, path)))?.mtimeMs ?? 0;
    if (builtAt >= firstChange || stems.has(getStem(path))) return path;
  }
  return undefined;
}

/** Returns undefined if there is evidence that the base ran its own version of all that the change touches. */
export async function findDoubt(run: BaseRun, env: Environment): Promise<Doubt | undefined> {
  const { suite, before, now, made, reads } = run;
  const setup = made.sources.find((path) => setupFile.test(path) || envFile.test(path));
  if (setup)
    return {
      note: `${setup} changed, and the base commit ran with the same environment as this change.`,
      isKnown: true,
    };
  if (!runsCode(before) || getAgentType(before).cli) return undefined;

  const touched = listTouched(run).filter((path) => !docOrTest.test(path));
  const [unread] = reads ? await reads.listUnread(touched) : touched;
  const code = new Set([...openHarness(suite.project, before, now).loaded, ...touched.filter(isCodeFile)]);
  const texts = await Promise.all([...code].map((path) => readText(join(suite.root, path)).catch(() => '')));
  const source = [JSON.stringify(before), ...texts, ...(before.env ?? []).map((name) => env[name])].join('\n');
  if (opensFixedPort.test(source) || (reads && unread && callsFixedPort.test(source)))
    return {
      note: "The agent uses a service on a fixed port, so the base commit may have reached this change's.",
      isKnown: true,
    };
  const built = unread && (await reads?.listBorrowed())?.find((path) => !envFile.test(path));
  if (built)
    return { note: `The base commit read this checkout's ${built}, which may be made from ${unread}.`, isKnown: true };
  return unread ? { note: `The base commit was not seen to read its own ${unread}.`, isKnown: false } : undefined;
}
