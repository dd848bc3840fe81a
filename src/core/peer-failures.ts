import { RunStopped } from './errors.ts';

/**
 * What passbar was talking to when a request failed. A `module` passes on the error of an API that it called. A
 * `started_service` is one that passbar started from the project, so no network and no login lie between them.
 */
type Peer = 'model' | 'module' | 'service' | 'started_service' | 'mcp_server';

/** `agent` and `api` are errors of one attempt. The others end the run, because no later attempt can succeed. */
export type Blame = 'agent' | 'api' | 'unauthorized' | 'spend_limit' | 'unknown_model';

/** The keys are HTTP statuses. `none` is a failed connection, and `other` is every status that is not listed. */
type Row = Record<'none' | 'other', Blame> & Partial<Record<number | '5xx', Blame>>;

const refusedAccess = { 401: 'unauthorized', 403: 'unauthorized' } as const;
const temporary = { 429: 'api', 502: 'api', 503: 'api', 504: 'api' } as const;

const table = {
  // The harness is to blame for a request that the API calls malformed or too large.
  model: {
    ...refusedAccess,
    400: 'agent',
    402: 'spend_limit',
    404: 'unknown_model',
    413: 'agent',
    none: 'api',
    other: 'api',
  },
  // A 400, 403 or 404 can come from a wrong request of the module itself.
  module: {
    401: 'unauthorized',
    402: 'spend_limit',
    408: 'api',
    429: 'api',
    '5xx': 'api',
    none: 'api',
    other: 'agent',
  },
  service: { ...refusedAccess, ...temporary, none: 'api', other: 'agent' },
  started_service: { ...temporary, none: 'agent', other: 'agent' },
  mcp_server: { ...refusedAccess, ...temporary, none: 'api', other: 'agent' },
} as const satisfies Record<Peer, Row>;

/** The blames in one peer's row, so that a caller handles no others. */
type BlameOf<P extends Peer> = P extends Peer ? (typeof table)[P][keyof (typeof table)[P]] : never;

/** Says whose error a failed request is. It has no status when the connection failed. */
export function findBlame(peer: Peer, status: undefined): 'agent' | 'api';
export function findBlame<P extends Peer>(peer: P, status: number | undefined): BlameOf<P>;
export function findBlame(peer: Peer, status: number | undefined): Blame {
  const row: Row = table[peer];
  if (status === undefined) return row.none;
  return row[status] ?? (status >= 500 && status < 600 ? row['5xx'] : undefined) ?? row.other;
}

/** For a service or an MCP server, whose credentials are in `headers`. */
export const toRefusedAccess = (server: string, quote: string): RunStopped =>
  new RunStopped('unauthorized', { problem: `${server} refused access`, quote, fix: 'Check its `headers`.' });

/**
 * A module throws this when its model's provider failed. The attempt is then the API's error and not the agent's.
 * passbar looks only at `name`, so a project that does not install passbar can throw its own error with this name.
 */
export class ProviderError extends Error {
  override readonly name = 'ProviderError';
}

/** A command exits with this code when its model's provider failed. It is EX_TEMPFAIL in sysexits.h. */
export const providerExitCode = 75;
