import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { AgentDefinition } from '../../core/agent.ts';
import { type Problem, UsageError } from '../../core/errors.ts';
import { resolveRules } from '../../core/policy.ts';
import type { Config } from '../../core/suite.ts';
import { type Document, getPart, problemAt } from '../../documents/document.ts';
import { parseDocument } from '../../documents/parse.ts';
import { validProperties } from '../../documents/schema/validate.ts';
import { normalizePath } from '../../system/files/paths.ts';
import { readProjectFile } from '../../system/files/read.ts';
import { readDefaults } from '../cases/files.ts';
import { checkAgentFiles, readAgent } from './agents.ts';
import { readBars, readLimits, readShare } from './bars.ts';
import { configSchema } from './schema.ts';

const defaultTimeout = 300;

export const configPath = (dir: string): string => posix.join(normalizePath(dir), 'passbar.yaml');

function buildConfig(document: Document, problems: Problem[]): Config {
  const raw = validProperties(configSchema, document, problems);
  const agentAt = (...path: string[]) => readAgent(getPart(document, ...path), raw.sandbox, problems);
  const { bars, why } = readBars(getPart(document, 'bars'), problems);
  const limits = readLimits(getPart(document, 'limits'), problems);
  const agreement = readShare(getPart(document, 'calibration', 'agreement'), problems);
  const calibration =
    typeof raw.calibration === 'string' ? { required: raw.calibration === 'required' } : raw.calibration;
  const { run, check, drift, baseline, ...everyMode } = raw.budget ?? {};
  if (raw.agents && Object.hasOwn(raw.agents, 'judge')) {
    problems.push(
      problemAt(
        getPart(document, 'agents', 'judge'),
        'An agent is named `judge`, which reports could not tell from the judge.',
        'Rename it.',
      ),
    );
  }
  return {
    agents: Object.fromEntries(Object.keys(raw.agents ?? {}).map((name) => [name, agentAt('agents', name)])),
    ...(raw.judge !== undefined && { judge: agentAt('judge') }),
    ...(raw.user !== undefined && { user: agentAt('user') }),
    defaults: readDefaults(document, problems),
    rules: resolveRules({
      preset: raw.preset,
      runs: raw.runs,
      baseline_runs: raw.baseline_runs,
      confirm: raw.confirm,
      bars: raw.bars === undefined ? undefined : bars,
      limits: raw.limits === undefined ? undefined : limits,
      pr: raw.pr,
      on_unresolved: raw.on_unresolved,
      on_drift: raw.on_drift,
      approvers: raw.approvers?.map((login) => login.replace(/^@/, '')),
      calibration: calibration && { ...calibration, agreement },
    }),
    why,
    budget: {
      run: { ...everyMode, ...run },
      check: { ...everyMode, ...check },
      drift: { ...everyMode, ...drift },
      baseline: { ...everyMode, ...baseline },
    },
    concurrency: raw.concurrency ?? 16,
    reuse: raw.reuse,
    timeout: raw.timeout ?? defaultTimeout,
    prices: raw.prices ?? {},
    baseSetup: raw.base_setup,
  };
}

/** Throws a UsageError when the project has no suite at all. */
export function requireConfig(root: string, dir: string): void {
  const file = configPath(dir);
  if (existsSync(join(root, file))) return;
  const misnamed = [file.replace(/yaml$/, 'yml'), 'passbar.yaml'].find((other) => existsSync(join(root, other)));
  throw new UsageError({
    message: `There is no ${file} in ${root}.`,
    fix: misnamed ? `Move ${misnamed} to ${file}.` : 'Run `passbar init`, or point to the suite with -C or --evals.',
  });
}

/** Reads as much of the config as it can, and adds its mistakes to `problems`. Throws if it does not parse. */
export async function readConfig(root: string, dir: string, problems: Problem[]) {
  const file = configPath(dir);
  const document = parseDocument(file, readProjectFile(root, file));
  const config = buildConfig({ ...document, value: document.value ?? {} }, problems);
  for (const [name, agent] of Object.entries(config.agents)) {
    await checkAgentFiles(root, agent, getPart(document, 'agents', name), problems);
  }
  if (config.judge) await checkAgentFiles(root, config.judge, getPart(document, 'judge'), problems);
  if (config.user) await checkAgentFiles(root, config.user, getPart(document, 'user'), problems);
  return { config, document };
}

export async function loadConfig(root: string, dir: string): Promise<Config> {
  requireConfig(root, dir);
  const problems: Problem[] = [];
  const { config } = await readConfig(root, dir, problems);
  if (problems.length > 0) throw new UsageError(problems);
  return config;
}

/** Reads another commit's config. Invalid keys are left out, because this change cannot fix them. */
export function peekConfig(text: string): Config | undefined {
  try {
    return buildConfig(parseDocument('passbar.yaml', text), []);
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

/**
 * Returns the agents of an earlier config, ready to run under the settings of `now`. If the suite's `timeout` changed,
 * each keeps the one that it had, and so differs from its later self.
 */
export function listEarlierAgents(before: Config | undefined, now: Config): Record<string, AgentDefinition> {
  if (!before || before.timeout === now.timeout) return before?.agents ?? {};
  const agents = Object.entries(before.agents);
  return Object.fromEntries(agents.map(([name, agent]) => [name, { timeout: before.timeout, ...agent }]));
}

/** Besides an agent's own keys, these settings decide how an attempt ends. Those at their default are left out. */
export const getAttemptSettings = ({ timeout, prices }: Config) => ({
  ...(timeout !== defaultTimeout && { timeout }),
  ...(Object.keys(prices).length > 0 && { prices }),
});
