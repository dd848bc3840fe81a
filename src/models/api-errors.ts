import { AttemptError, RunStopped } from '../core/errors.ts';
import type { Blame } from '../core/peer-failures.ts';
import { findBlame } from '../core/peer-failures.ts';
import type { StopCode } from '../core/reason.ts';
import type { Transcript } from '../core/transcript.ts';
import { parseOrUndefined } from '../text/embedded-json.ts';
import { toMapping } from '../text/values.ts';

/** What a model's API answered in place of a reply. It has no status when the connection failed. */
export interface ApiFailure {
  status?: number | undefined;
  code?: string | undefined;
  /** The kind of error, which is less exact than its code. */
  type?: string | undefined;
  message: string;
  /** How long the API asked us to wait, if it did. */
  retryAfterMs?: number | undefined;
}

/** What a provider throws for a request that got no reply. */
export class ApiError extends Error {
  readonly failure: ApiFailure;

  constructor(failure: ApiFailure) {
    super(failure.message);
    this.failure = failure;
  }
}

export function readRetryAfter(headers: Headers | undefined): number | undefined {
  const after = headers?.get('retry-after') ?? '';
  const waits = [
    Number.parseFloat(headers?.get('retry-after-ms') ?? ''),
    Number.parseFloat(after) * 1000,
    Date.parse(after) - Date.now(),
  ];
  return waits.find((ms) => ms >= 0);
}

/** An error in a stream comes after the status 200, so its code or type must say which status it stands for. */
const statusesByName = new Map([
  ['invalid_request_error', 400],
  ['invalid_prompt', 400],
  ['context_length_exceeded', 400],
  ['authentication_error', 401],
  ['billing_error', 402],
  ['permission_error', 403],
  ['not_found_error', 404],
  ['request_too_large', 413],
  ['rate_limit_error', 429],
  ['rate_limit_exceeded', 429],
  ['overloaded_error', 529],
]);

const longestMessage = 1000;

/** Reads an error as any provider writes it: under `error` or at the top, in a list as Gemini does, or as a text. */
export function readErrorBody(body: unknown): ApiFailure {
  const outer: unknown = Array.isArray(body) ? body[0] : body;
  const inner = toMapping(outer).error ?? outer;
  const error = toMapping(inner);
  const findText = (...values: unknown[]) => values.find((one): one is string => typeof one === 'string' && one !== '');
  const code = findText(toMapping(error.details).error_code, error.code);
  const type = findText(error.type, error.status);
  const said = findText(toMapping(outer).message, error.message, error.Message, error.detail, inner);
  // OpenRouter says only that the provider failed, and gives the provider's own words beside that.
  const message = [said ?? (body && JSON.stringify(body)), findText(toMapping(error.metadata).raw)]
    .filter(Boolean)
    .join(': ');
  const isStatus = Number(error.code) >= 400 && Number(error.code) < 600;
  return {
    status: isStatus ? Number(error.code) : (statusesByName.get(code ?? '') ?? statusesByName.get(type ?? '')),
    code,
    type,
    message: message.trim().slice(0, longestMessage) || '(no body)',
  };
}

/** Reads the answer to a request that failed, from any provider. */
export const readFailure = (status: number, headers: Headers | undefined, text: string): ApiFailure => ({
  ...readErrorBody(parseOrUndefined(text) ?? text),
  status,
  retryAfterMs: readRetryAfter(headers),
});

export const describeFailure = ({ status, message }: ApiFailure): string => (status ? `${status} ${message}` : message);

/** The names that an error message needs. */
export interface Account {
  name: string;
  model: string;
  keyVariable: string;
}

const spendMessages = /reached your .*limit|(usage|spend\w*) limit|limit you set|credit balance is too low/i;

/** The API answers 400 for these, although they concern the account and no harness could avoid them. */
const accountCodes = /^(organization_|claude_code_|inference_geo_|linked_|parent_organization_|cmek_|workspace_)/;
const accountMessages =
  /anthropic-workspace-id|data[ -]retention|inference_geo|organization (is on hold|has been disabled)|API key not valid/i;

/** Bedrock and some OpenAI-compatible servers answer 400 for a model that they do not have. */
const unknownModelMessages = /model identifier is invalid|on-demand throughput isn.t supported/i;

/** The status decides, unless the code or the message says more. */
function findModelBlame({ status, code = '', message }: ApiFailure): Blame | 'missing_key' | 'refused_account' {
  if (code === 'no_credentials') return 'missing_key';
  if (code.endsWith('spend_limit_reached') || code === 'insufficient_quota') return 'spend_limit';
  if (status === 400) {
    if (spendMessages.test(message)) return 'spend_limit';
    if (accountCodes.test(code) || accountMessages.test(message)) return 'refused_account';
    if (code === 'model_not_found' || unknownModelMessages.test(message)) return 'unknown_model';
  }
  return findBlame('model', status);
}

/** Returns the error that ends the run, if no later request can succeed. */
export function toRunStopped(failure: ApiFailure, { name, model, keyVariable }: Account): RunStopped | undefined {
  const stop = (code: StopCode, problem: string, fix: string) =>
    new RunStopped(code, { problem, quote: describeFailure(failure), fix });
  switch (findModelBlame(failure)) {
    case 'missing_key':
      return stop('missing_key', `There are no cloud credentials for ${name}`, `Check ${keyVariable}.`);
    case 'spend_limit':
      return stop('spend_limit', 'A spend limit is reached', 'Raise it, or wait until it resets.');
    case 'unauthorized':
      return stop('unauthorized', `The API refused the key of ${name}`, `Check ${keyVariable}.`);
    case 'refused_account': {
      const fix = /workspace-id/.test(failure.message)
        ? 'Set ANTHROPIC_WORKSPACE_ID, or use a key that belongs to one workspace.'
        : 'Correct the settings of the account. The agent is not at fault.';
      return stop('unauthorized', `The API refused the account of ${name}`, fix);
    }
    case 'unknown_model':
      return stop('unknown_model', `The API has no model ${model}`, `Check the model and the base URL of ${name}.`);
    default:
      return undefined;
  }
}

export function toAttemptError({ status, message }: ApiFailure, transcript?: Transcript): AttemptError {
  return findBlame('model', status) === 'agent'
    ? new AttemptError('agent', `The API rejected the request: ${message}`, transcript)
    : new AttemptError('api', `The API failed: ${message}`, transcript);
}

/** This is narrow on purpose, because an agent may tell a customer that they have reached some limit. */
const usageLimit =
  /^(Claude (AI )?usage limit reached|You['’]ve (hit|reached) your (usage |session |weekly )?limit\.?$|.{0,40}\blimit( reached)? [·∙•] resets)/i;

export const isUsageLimit = (text: string): boolean => !text.trim().includes('\n') && usageLimit.test(text.trim());

/** A CLI whose subscription is used up can print a notice where the answer belongs, and exit 0. */
export function refuseUsageLimit(transcript: Transcript): void {
  if (isUsageLimit(transcript.answer)) throw toAttemptError({ message: transcript.answer.trim() }, transcript);
}
