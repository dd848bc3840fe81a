import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { defaultRules } from '../gate/policy.ts';
import { configPath } from './config.ts';
import type { Suite } from './suite.ts';

/** A suite with nothing in it, when the project has no config. Deleting one is a weakening to report, not bad usage. */
export function deletedSuite(root: string, dir: string): Suite | undefined {
  if (existsSync(join(root, configPath(dir)))) return undefined;
  const budget = { run: {}, check: {}, drift: {}, baseline: {} };
  const config = { agents: {}, rules: defaultRules, why: {}, budget, concurrency: 1, timeout: 1, prices: {} };
  return { root, dir, config, cases: [], judgeFiles: [], warnings: [] };
}
