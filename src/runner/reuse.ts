import { statSync } from 'node:fs';
import { join } from 'node:path';
import { listNamedFiles } from '../agents/registry.ts';
import type { AgentDefinition } from '../core/agent.ts';
import { isCounted, type JournalEntry } from '../core/attempt.ts';
import type { Case } from '../core/case.ts';
import type { Harness, ProjectFiles } from '../core/harness.ts';
import { memoize } from '../core/memoize.ts';
import type { Session } from '../core/session.ts';
import type { Suite } from '../core/suite.ts';
import type { AttemptOutcome } from '../core/tally.ts';
import { digestEdits } from '../project/harness.ts';
import { listJournals, readJournal } from '../store/journal.ts';
import { getAttemptSettings } from '../suite/config/config.ts';
import { listCaseGraders } from '../suite/harness/graders.ts';
import { openTestedHarness } from '../suite/harness/repository.ts';
import { digest, filesDigest } from '../system/files/digest.ts';

/** Models change under their names, so older attempts say too little about today. */
const recentMs = 24 * 60 * 60 * 1000;

const originalDigests = new WeakMap<Suite, (name: string) => string>();

/** `mutate` edits its copies hundreds of times. So an edited copy's digest is the project's, which is made once, plus its edits'. */
function digestHarness(suite: Suite, { name, definition, project }: AgentVersion): string {
  if (!project.copyOf?.isEdited) return openTestedHarness(suite, [[name, definition]], project).digest();
  const getOriginal =
    originalDigests.get(suite) ??
    memoize((agent: string) =>
      openTestedHarness(suite, [[agent, suite.config.agents[agent] as AgentDefinition]]).digest(),
    );
  originalDigests.set(suite, getOriginal);
  return [getOriginal(name), digestEdits(project)].join('');
}

interface AgentVersion {
  name: string;
  definition: AgentDefinition;
  project: ProjectFiles;
}

/** Covers everything but the case that decides how an attempt of this agent ends. */
export function agentCacheKey(suite: Suite, agent: AgentVersion, scripted: boolean): string {
  const { judge, user, timeout } = suite.config;
  return digest({
    definition: agent.definition,
    files: digestHarness(suite, agent),
    judge: judge ? [judge, filesDigest(suite.root, [...listNamedFiles(judge), ...suite.judgeFiles])] : null,
    user: user && [user, filesDigest(suite.root, [...listNamedFiles(user), ...suite.userFiles])],
    scripted,
    timeout,
    prices: getAttemptSettings(suite.config).prices,
  });
}

/** An attempt is reused with its grade, so its key also covers whatever its graders load beyond their fingerprints. */
export function createAttemptKeys(suite: Suite): (agentKey: string, testCase: Case) => string {
  const digests = new Map<Harness, string>();
  return (agentKey, testCase) => {
    const graders = listCaseGraders(suite, testCase).map((harness) => {
      const known = digests.get(harness) ?? harness.digest();
      digests.set(harness, known);
      return known;
    });
    return [agentKey, ...graders, testCase.fingerprint, testCase.id].join(':');
  };
}

/** With `besideHead`, it finds only attempts that another version made beside a head, such as those of a base. */
export type AttemptCache = (key: string, number: number, besideHead?: boolean) => JournalEntry | undefined;

/**
 * Recent attempts, by key and attempt number. Failed attempts are among them, or running again would wash them out. So
 * are errors that count, but only if the base passed that case with no error in the same run: else it may be an outage.
 */
export async function loadAttemptCache(session: Session): Promise<AttemptCache> {
  const { root, clock } = session;
  const found = new Map<string, JournalEntry>();
  const oldest = clock.now() - recentMs;
  for (const file of listJournals(root)) {
    if (statSync(join(root, file)).mtimeMs < oldest) continue;
    const entries: JournalEntry[] = [];
    for await (const entry of readJournal(session, file)) {
      if (Date.parse(entry.at) >= oldest) entries.push(entry);
    }
    const casesOnBase = (outcome: AttemptOutcome) =>
      new Set(
        entries
          .filter(({ harness, attempt }) => harness === 'base' && attempt.outcome === outcome)
          .map((entry) => entry.case),
      );
    const [passed, erred] = [casesOnBase('pass'), casesOnBase('error')];
    for (const entry of entries) {
      const { attempt } = entry;
      const isOwnError = isCounted(attempt) && passed.has(entry.case) && !erred.has(entry.case);
      if (attempt.outcome === 'error' && !isOwnError) continue;
      for (const besideHead of new Set([false, entry.harness !== 'head'])) {
        const slot = `${besideHead} ${attempt.number} ${entry.key}`;
        if (!found.has(slot)) found.set(slot, entry);
      }
    }
  }
  return (key, number, besideHead = false) => found.get(`${besideHead} ${number} ${key}`);
}
