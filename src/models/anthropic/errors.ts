import { APIError } from '@anthropic-ai/sdk';
import { messageOf } from '../../core/errors.ts';
import type { ApiFault } from '../api-errors.ts';

export interface Fault extends ApiFault {
  /** How long the API asked us to wait, if it did. */
  retryAfterMs?: number;
}

/** Reads what the SDK threw. With no status, the connection failed or the body was cut or garbled. */
export function faultOf(error: unknown): Fault {
  if (!(error instanceof APIError) || !error.status) return { message: messageOf(error) };
  const { status, errorCode, apiMessage, headers } = error;
  const after = headers?.get('retry-after');
  const waits = [
    Number.parseFloat(headers?.get('retry-after-ms')),
    Number.parseFloat(after) * 1000,
    Date.parse(after) - Date.now(),
  ];
  const message = apiMessage ?? error.message.replace(`${status} `, '');
  return { status, code: errorCode ?? undefined, message, retryAfterMs: waits.find((ms) => ms >= 0) };
}
