import { AttemptError, RunStopped } from '../core/errors.ts';
import type { Transcript } from '../core/transcript.ts';

/** What a model's API answered in place of a reply. It has no status when the connection failed. */
export interface ApiFault {
  status?: number | undefined;
  code?: string | undefined;
  message: string;
}

/** Whom a fault concerns, for its message. */
export interface Account {
  name: string;
  model: string;
  keyVariable: string;
}

const isSpent = ({ status, code, message }: ApiFault) =>
  status === 402 ||
  code?.endsWith('spend_limit_reached') ||
  (status === 400 &&
    /reached your .*limit|(usage|spend\w*) limit|limit you set|credit balance is too low/i.test(message));

/** The fault as the end of the run, when no later request can fare better. */
export function runStopFor(fault: ApiFault, { name, model, keyVariable }: Account): RunStopped | undefined {
  const said = `${fault.status} ${fault.message}`;
  if (isSpent(fault)) {
    return new RunStopped('spend_limit', `A spend limit is reached (${said}). Raise it, or wait until it resets.`);
  }
  if (fault.status === 401 || fault.status === 403) {
    return new RunStopped('unauthorized', `The API refused the key of ${name} (${said}). Check ${keyVariable}.`);
  }
  if (fault.status === 404) {
    const fix = `Check the model and the base URL of ${name}.`;
    return new RunStopped('unknown_model', `The API has no model ${model} (${said}). ${fix}`);
  }
  return undefined;
}

/** A request that the API calls malformed or too large is the harness's doing. */
export function attemptErrorOf({ status, message }: ApiFault, transcript?: Transcript): AttemptError {
  return status === 400 || status === 413
    ? new AttemptError('agent', `The API rejected the request: ${message}`, transcript)
    : new AttemptError('api', `The API failed: ${message}`, transcript);
}

/** Narrow on purpose: an agent may well tell a customer that they have reached some limit. */
const usageLimit =
  /^(Claude (AI )?usage limit reached|You['’]ve (hit|reached) your (usage |session |weekly )?limit\.?$|.{0,40}\blimit( reached)? [·∙•] resets)/i;

export const isUsageLimit = (text: string): boolean => !text.trim().includes('\n') && usageLimit.test(text.trim());

/** A CLI whose subscription is used up can print a notice where the answer belongs, and exit 0. */
export function refuseUsageLimit(transcript: Transcript): void {
  if (isUsageLimit(transcript.answer)) throw attemptErrorOf({ message: transcript.answer.trim() }, transcript);
}
