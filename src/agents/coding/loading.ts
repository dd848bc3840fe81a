import { type ComponentUse, findNamed, type HarnessComponents, type McpServer } from '../../core/components.ts';
import { AttemptError } from '../../core/errors.ts';
import { answerOnly, type Transcript } from '../../core/transcript.ts';
import type { UseEvidence } from './components/used.ts';
import type { MockServer } from './mocks.ts';

/** A copy of the harness without answer keys, and what it defines. */
export interface LoadedHarness extends HarnessComponents {
  root: string;
  findUses(evidence: UseEvidence): ComponentUse[];
}

/** A CLI goes on without what it cannot load, and an agent without its hooks or tools may well pass a case. */
export const toNotLoadedError = (reasons: string[], transcript: Transcript = answerOnly('')): AttemptError =>
  new AttemptError('agent', `The harness did not load. ${reasons.join(' ')}`, { ...transcript, not_loaded: reasons });

/** Returns the mocks by their servers' full names. A mock must not hide that the harness has lost its server. */
export function matchMocks(
  mocks: MockServer[],
  servers: Pick<McpServer, 'name' | 'aliases'>[],
): Map<string, MockServer> {
  const missing = mocks.filter(({ name }) => findNamed(servers, name).length === 0);
  if (missing.length > 0)
    throw toNotLoadedError(missing.map(({ name }) => `The harness has no MCP server ${name}, which a case mocks.`));
  return new Map(mocks.flatMap((mock) => findNamed(servers, mock.name).map(({ name }) => [name, mock])));
}
