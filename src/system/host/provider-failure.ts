import { AttemptError, RunStopped } from '../../core/errors.ts';
import type { Blame } from '../../core/peer-failures.ts';
import { findBlame } from '../../core/peer-failures.ts';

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

/** Says whose error it is that a user's module threw. */
export function blameThrown(error: unknown): Blame {
  const causes = listCauses(error);
  const status = causes.map((cause) => cause.status ?? cause.statusCode).find((value) => typeof value === 'number');
  const blame = status === undefined ? 'agent' : findBlame('module', status);
  if (blame !== 'agent') return blame;
  if (isProviderError(error)) return 'api';
  return causes.some(isConnectionError) ? findBlame('module', undefined) : 'agent';
}

/** `thrown` describes what the module in `file` threw. */
export function toModuleError(file: string, thrown: string, blame: Blame = 'agent'): Error {
  if (blame === 'agent' || blame === 'api') return new AttemptError(blame, `${file} threw ${thrown}`);
  const [problem, fix] =
    blame === 'unauthorized'
      ? [`An API refused the key of ${file}`, 'Check the key that the module uses.']
      : [`An API that ${file} calls asks for payment`, 'Raise its spend limit, or wait until it resets.'];
  return new RunStopped(blame, { problem, quote: thrown, fix });
}
