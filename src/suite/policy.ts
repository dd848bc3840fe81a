import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Policy } from '../gate/policy.ts';
import type { CaseFacts } from '../gate/stale.ts';
import { digest, fileDigest } from './fingerprint.ts';
import { fingerprintGrader } from './fingerprints.ts';
import { harnessGlobs } from './harness.ts';
import type { AgentDefinition } from './schema/agents.ts';
import type { Case, Suite } from './suite.ts';

/** One digest of the files' names and contents. */
export function filesDigest(root: string, files: string[]): string {
  const present = files.filter((file) => existsSync(join(root, file)) && statSync(join(root, file)).isFile());
  return digest(present.sort().map((file) => [file, fileDigest(join(root, file))]));
}

function judgeOf(root: string, judge: AgentDefinition, files: string[]): Policy['judge'] {
  const name = 'model' in judge && judge.model ? `${judge.type} ${judge.model}` : judge.type;
  return { name, fingerprint: fingerprintGrader(judge, filesDigest(root, files)) };
}

export function policyOf({ root, config, judgeFiles }: Suite): Policy {
  const agents = Object.entries(config.agents).map(
    ([name, agent]) => [name, { type: agent.type, harness: harnessGlobs(agent) }] as const,
  );
  return {
    ...config.rules,
    agents: Object.fromEntries(agents),
    judge: config.judge ? judgeOf(root, config.judge, judgeFiles) : null,
  };
}

export const factsOf = ({ category, fingerprint, smoke, covers }: Case): CaseFacts => ({
  category,
  fingerprint,
  ...(smoke && { smoke }),
  ...(covers.length > 0 && { covers }),
});
