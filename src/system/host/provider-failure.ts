import { AttemptError, RunStopped } from '../../core/errors.ts';

/** How a provider failed, according to an error that a user's module threw. */
export type ProviderFailure = 'outage' | 'unauthorized' | 'spend_limit';

interface Thrown {
  name?: unknown;
  status?: unknown;
  statusCode?: unknown;
  cause?: unknown;
  lastError?: unknown;
}

/** Frameworks wrap the SDK's error in `cause`, or in `lastError` after their own retries. */
function listCauses(error: unknown): Thrown[] {
  const chain = new Set<Thrown>();
  for (let link = error; link && typeof link === 'object' && !chain.has(link); ) {
    chain.add(link);
    link = (link as Thrown).cause ?? (link as Thrown).lastError;
  }
  return [...chain];
}

/** The class itself cannot be compared, because the module has its own copy of passbar or none. */
export const isProviderError = (error: unknown): boolean =>
  listCauses(error).some(({ name }) => name === 'ProviderError');

/** The SDKs of Anthropic and OpenAI throw these classes, with no status, when a connection fails. */
const isConnectionError = (error: Thrown) =>
  [error.name, error.constructor?.name].some((name) => /^APIConnection(Timeout)?Error$/.test(String(name)));

/** A status such as 400, 403 or 404 can come from a wrong request of the agent, so it stays the agent's error. */
export function readProviderFailure(error: unknown): ProviderFailure | undefined {
  const causes = listCauses(error);
  const status = causes.map((cause) => cause.status ?? cause.statusCode).find((value) => typeof value === 'number');
  if (status === 401) return 'unauthorized';
  if (status === 402) return 'spend_limit';
  const isTemporary = status !== undefined && (status === 408 || status === 429 || (status >= 500 && status < 600));
  return isTemporary || isProviderError(error) || causes.some(isConnectionError) ? 'outage' : undefined;
}

/** `thrown` describes what the module in `file` threw. */
export function toModuleError(file: string, thrown: string, provider: ProviderFailure | undefined): Error {
  if (provider === undefined || provider === 'outage') {
    return new AttemptError(provider ? 'api' : 'agent', `${file} threw ${thrown}`);
  }
  const [problem, fix] =
    provider === 'unauthorized'
      ? [`An API refused the key of ${file}`, 'Check the key that the module uses.']
      : [`An API that ${file} calls asks for payment`, 'Raise its spend limit, or wait until it resets.'];
  return new RunStopped(provider, { problem, quote: thrown, fix });
}
