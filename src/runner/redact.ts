import type { Environment } from '../core/environment.ts';
import type { Config } from '../core/suite.ts';
import { withoutCredentials } from '../system/environment.ts';
import { listVariables } from '../system/http/variables.ts';
import { escapeRegex } from '../text/pattern.ts';
import { keyShapes, redactedMark, secretName } from '../text/secrets.ts';
import { isMapping } from '../text/values.ts';

/** Shorter values are placeholders, and redacting them would remove ordinary words. */
const shortestSecret = 8;

/** An excerpt may cut a secret short, so its start or its end is redacted too, from this many characters on. */
const identifyingLength = 16;

/** Lists the variables that any agent, judge or server of the config takes for a key, a header or a URL. */
function listNamedVariables(value: unknown): string[] {
  if (!isMapping(value)) return [];
  const { api_key_env, url, headers } = value;
  const texts = [url, ...Object.values(isMapping(headers) ? headers : {})].filter((text) => typeof text === 'string');
  const own = [...(typeof api_key_env === 'string' ? [api_key_env] : []), ...listVariables(texts)];
  return [...own, ...Object.values(value).flatMap(listNamedVariables)];
}

function findSecretNames(env: Environment, config?: Config): string[] {
  const keyNames = listNamedVariables(config);
  return Object.keys(env).filter((name) => env[name]?.trim() && (secretName.test(name) || keyNames.includes(name)));
}

/** Lists the variables that have a key in them, of those that an agent may get. */
export const listSecretNames = (env: Environment, config: Config): string[] =>
  findSecretNames(withoutCredentials(env), config).sort();

function listSecrets(env: Environment, config?: Config): string[] {
  return findSecretNames(env, config)
    .flatMap((name) => env[name]?.split('\n') ?? [])
    .map((line) => line.trim())
    .filter((line) => line.length >= shortestSecret && !/^(#|\d+$)/.test(line))
    .sort((a, b) => b.length - a.length);
}

const listEnds = (secret: string, length = identifyingLength) => [secret.slice(0, length), secret.slice(-length)];

/** The middle of a value is left alone, because that of a URL or a path is often ordinary text. */
function redactEnds(text: string, secret: string): string {
  if (!listEnds(secret).some((end) => text.includes(end))) return text;
  let redacted = text;
  for (let length = secret.length - 1; length >= identifyingLength; length--) {
    for (const end of listEnds(secret, length)) redacted = redacted.replaceAll(end, redactedMark);
  }
  return redacted;
}

/** Returns a function that replaces the environment's secrets, and key-shaped text, in a copy of any JSON value. */
export function createRedactor(env: Environment, config?: Config): <T>(value: T) => T {
  const secrets = listSecrets(env, config);
  const whole = new RegExp([...secrets.map(escapeRegex), ...keyShapes].join('|'), 'g');
  const pattern = new RegExp(
    [...secrets.flatMap((secret) => listEnds(secret)).map(escapeRegex), ...keyShapes].join('|'),
  );

  const hasSecret = (value: unknown): boolean => {
    if (typeof value === 'string') return value.length >= shortestSecret && pattern.test(value);
    if (value === null || typeof value !== 'object') return false;
    return Object.keys(value).some(hasSecret) || Object.values(value).some(hasSecret);
  };
  const redact = (value: unknown): unknown => {
    if (typeof value === 'string') return secrets.reduce(redactEnds, value.replace(whole, redactedMark));
    if (Array.isArray(value)) return value.map(redact);
    if (value === null || typeof value !== 'object') return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [redact(key), redact(item)]));
  };
  // Nearly every attempt has no secret, and needs no copy.
  return <T>(value: T) => (hasSecret(value) ? (redact(value) as T) : value);
}
