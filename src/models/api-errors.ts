import { AttemptError, RunStopped } from '../core/errors.ts';
import type { Blame } from '../core/peer-failures.ts';
import { findBlame } from '../core/peer-failures.ts';
import type { StopCode } from '../core/reason.ts';
import type { Transcript } from '../core/transcript.ts';
import { parseOrUndefined } from '../text/embedded-json.ts';
import { isTooDeep, toMapping } from '../text/values.ts';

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
  const said = findText(error.message, toMapping(outer).message, error.Message, error.detail, inner);
  // OpenRouter says only that the provider failed, and gives the provider's own words beside that.
  const message = [said ?? (body && !isTooDeep(body) && JSON.stringify(body)), findText(toMapping(error.metadata).raw)]
    .filter(Boolean)
    .join(': ');
  const status = Number(typeof error.code === 'object' ? undefined : error.code);
  return {
    status: status >= 400 && status < 600 ? status : (statusesByName.get(code ?? '') ?? statusesByName.get(type ?? '')),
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

type ModelBlame = Blame | 'missing_key' | 'refused_account' | 'wrong_api' | 'filtered';

/** The failures of which the status says too little, or the wrong thing. `names` matches a code or a type. The first row wins. */
const knownFailures: { blame: ModelBlame; statuses?: (number | undefined)[]; names?: RegExp; message?: RegExp }[] = [
  { blame: 'missing_key', names: /^no_credentials$/ },
  {
    blame: 'spend_limit',
    names:
      /(spend|usage|hard)_limit_(reached|exceeded)$|^(insufficient_quota|credit_balance_exhausted|budget_exceeded|billing_not_active|exceeded_current_quota_error)$/,
  },
  { blame: 'spend_limit', statuses: [400], message: /reached your .*limit|(usage|spend\w*) limit|limit you set/i },
  {
    blame: 'spend_limit',
    statuses: [400, 403, 429],
    message:
      /credit balance is too low|insufficient (balance|credits)|credits are depleted|used all available credits|spending cap|key limit exceeded/i,
  },
  // A content filter refused this one prompt, and the others may pass.
  {
    blame: 'filtered',
    statuses: [400, 403, 422, 451, undefined],
    names: /^(content_filter|content_policy_violation|cyber_policy|data_inspection_failed)$/,
    message:
      /requires moderation|(input|prompt|content|request) (was|has been) flagged|content (management|filtering) policy|content (exists risk|violates)|PROHIBITED_CONTENT|(blocked by|violated) .{0,20}guardrail|prompt injection/i,
  },
  // These concern the account, and no harness could avoid them.
  {
    blame: 'refused_account',
    statuses: [400],
    names: /^(organization_|claude_code_|inference_geo_|linked_|parent_organization_|cmek_|workspace_)/,
    message:
      /anthropic-workspace-id|data[ -]retention|inference_geo|organization (is on hold|has been disabled)|location is not supported/i,
  },
  { blame: 'unauthorized', statuses: [400], message: /API key (not valid|expired)|(incorrect|valid) API key/i },
  {
    blame: 'wrong_api',
    statuses: [400, 404],
    message: /(use|only supported in) (the )?(\/?v1\/responses|Responses API)/i,
  },
  {
    blame: 'unknown_model',
    statuses: [400, 422],
    names: /^(model_not_found|model_decommissioned|invalid_model|unknown_model)$/,
    message:
      /model identifier is invalid|on-demand throughput isn.t supported|(not a valid|invalid|unknown) model\b|model name format|\bmodel( \S+)? ((does )?not exist|(is |was )?not found)/i,
  },
];

function findModelBlame({ status, code = '', type = '', message }: ApiFailure): ModelBlame {
  const known = knownFailures
    .filter(({ statuses }) => statuses?.includes(status) ?? true)
    .find((row) => row.names?.test(code) || row.names?.test(type) || row.message?.test(message));
  return known?.blame ?? findBlame('model', status);
}

/** Says whether a content filter refused the prompt. That counts as the model's refusal, and not as an error. */
export const isFiltered = (failure: ApiFailure): boolean => findModelBlame(failure) === 'filtered';

/** Says whether an attempt's request failed because the API cannot enforce its output schema. */
export function isSchemaRefused(error: unknown): boolean {
  if (!(error instanceof AttemptError && error.cause instanceof ApiError)) return false;
  const { status = 0, message } = error.cause.failure;
  return (
    [400, 422].includes(status) &&
    /schema|grammar|structured.output|(response|text|output)[_. ](format|config)/i.test(message)
  );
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
    case 'wrong_api':
      return stop('unknown_model', `${model} needs the Responses API`, 'For `type: openai`, set `api: responses`.');
    case 'unknown_model':
      return stop('unknown_model', `The API has no model ${model}`, `Check the model and the base URL of ${name}.`);
    default:
      return undefined;
  }
}

export function toAttemptError(failure: ApiFailure, transcript?: Transcript): AttemptError {
  const error =
    findBlame('model', failure.status) === 'agent' || isFiltered(failure)
      ? new AttemptError('agent', `The API rejected the request: ${failure.message}`, transcript)
      : new AttemptError('api', `The API failed: ${failure.message}`, transcript);
  return Object.assign(error, { cause: new ApiError(failure) });
}

/** This is narrow on purpose, because an agent may tell a customer that they have reached some limit. */
const usageLimit =
  /^(Claude (AI )?usage limit reached|You['’]ve (hit|reached) your (usage |session |weekly )?limit\.?$|.{0,40}\blimit( reached)? [·∙•] resets)/i;

export const isUsageLimit = (text: string): boolean => !text.trim().includes('\n') && usageLimit.test(text.trim());

/** A CLI whose subscription is used up can print a notice where the answer belongs, and exit 0. */
export function refuseUsageLimit(transcript: Transcript): void {
  if (isUsageLimit(transcript.answer)) throw toAttemptError({ message: transcript.answer.trim() }, transcript);
}
