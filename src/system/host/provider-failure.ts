import { AttemptError, RunStopped } from '../../core/errors.ts';
import type { Blame } from '../../core/peer-failures.ts';
import { findBlame } from '../../core/peer-failures.ts';
import type { Cause } from './protocol.ts';

interface Thrown {
  name?: unknown;
  status?: unknown;
  statusCode?: unknown;
  cause?: unknown;
  lastError?: unknown;
}

/** Frameworks wrap the SDK's error in `cause`, or in `lastError` after their own retries. */
export function listCauses(error: unknown): Cause[] {
  const chain = new Set<Thrown>();
  for (let link = error; link && typeof link === 'object' && !chain.has(link); ) {
    chain.add(link);
    link = (link as Thrown).cause ?? (link as Thrown).lastError;
  }
  return [...chain].map((link) => ({
    names: [String(link.name), link.constructor?.name],
    status: [link.status, link.statusCode].find((value) => typeof value === 'number'),
  }));
}

/** The class itself cannot be compared, because the module has its own copy of passbar or none. */
export const isProviderError = (causes: Cause[]): boolean =>
  causes.some(({ names }) => names.includes('ProviderError'));

/** The SDKs of Anthropic and OpenAI throw these classes, with no status, when a connection fails. */
const isConnectionError = ({ names }: Cause) => names.some((name) => /^APIConnection(Timeout)?Error$/.test(name));

/** Says whose error it is that a user's module threw. */
export function blameThrown(causes: Cause[]): Blame {
  const status = causes.find((cause) => cause.status !== undefined)?.status;
  const blame = status === undefined ? 'agent' : findBlame('module', status);
  if (blame !== 'agent') return blame;
  if (isProviderError(causes)) return 'api';
  return causes.some(isConnectionError) ? findBlame('module', undefined) : 'agent';
}

/** `thrown` describes what the module in `file` threw. */
export function toModuleError(file: string, thrown: string, causes: Cause[] = []): Error {
  const blame = blameThrown(causes);
  if (blame === 'agent' || blame === 'api') return new AttemptError(blame, `${file} threw ${thrown}`);
  const [problem, fix] =
    blame === 'unauthorized'
      ? [`An API refused the key of ${file}`, 'Check the key that the module uses.']
      : [`An API that ${file} calls asks for payment`, 'Raise its spend limit, or wait until it resets.'];
  return new RunStopped(blame, { problem, quote: thrown, fix });
}
