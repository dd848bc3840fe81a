import { APIError } from '@anthropic-ai/sdk';
import { messageOf } from '../../suite/problems.ts';
import { AttemptError, RunStopped } from '../agent.ts';

/** Whom a fault concerns, for its message. */
export interface Account {
  name: string;
  model: string;
  keyVariable: string;
}

const isSpent = ({ status, errorCode, message }: APIError) =>
  status === 402 ||
  errorCode?.endsWith('spend_limit_reached') ||
  (status === 400 &&
    /reached your .*limit|(usage|spend\w*) limit|limit you set|credit balance is too low/i.test(message));

/** The fault as the end of the run, when no later request can fare better. */
export function stopFor(error: unknown, { name, model, keyVariable }: Account): RunStopped | undefined {
  if (!(error instanceof APIError)) return undefined;
  const said = `${error.status} ${error.apiMessage ?? 'with no message'}`;
  if (isSpent(error)) {
    return new RunStopped('spend_limit', `A spend limit is reached (${said}). Raise it, or wait until it resets.`);
  }
  if (error.status === 401 || error.status === 403) {
    return new RunStopped('unauthorized', `The API refused the key of ${name} (${said}). Check ${keyVariable}.`);
  }
  if (error.status === 404) {
    const fix = `Check the model and the base URL of ${name}.`;
    return new RunStopped('unknown_model', `The API has no model ${model} (${said}). ${fix}`);
  }
  return undefined;
}

export const statusOf = (error: unknown): number | undefined => (error instanceof APIError ? error.status : undefined);

/** A fault with no status is a connection that failed, or a body that was cut or garbled. */
export function isTransient(error: unknown): boolean {
  const status = statusOf(error);
  return status === undefined || status >= 500 || [408, 409, 429].includes(status);
}

/** How long the API asked us to wait, if it did. */
export function retryAfterMs(error: unknown): number | undefined {
  const headers: Headers | undefined = error instanceof APIError ? error.headers : undefined;
  const after = headers?.get('retry-after') ?? '';
  const readings = [
    Number.parseFloat(headers?.get('retry-after-ms') ?? ''),
    Number.parseFloat(after) * 1000,
    Date.parse(after) - Date.now(),
  ];
  return readings.find((ms) => ms >= 0);
}

/** A request that the API calls malformed or too large is the harness's doing. */
export function attemptErrorFor(error: unknown): AttemptError {
  const status = statusOf(error);
  return status === 400 || status === 413
    ? new AttemptError('agent', `The API rejected the request: ${messageOf(error)}`)
    : new AttemptError('api', `The API failed: ${messageOf(error)}`);
}
