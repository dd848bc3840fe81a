export const redactedMark = '[redacted]';

/** Keys that no ordinary text looks like. These are redacted in everything that is stored or shown. */
export const keyShapes = [
  'sk-ant-[\\w-]{8,}',
  'sk-(proj|svcacct|admin|or-v1)-[\\w-]{20,}',
  'ya29\\.[\\w.-]{20,}',
  'gh[pousr]_[A-Za-z0-9]{20,}',
  'github_pat_\\w{20,}',
  'AGE-SECRET-KEY-[A-Z0-9-]{8,}',
];

const label = `(?:passw(?:or)?d|secret|token|(?:api|access|secret|private)[ _-]?key)["']?`;

/**
 * Production's secrets are not in this machine's environment, so a trace is also searched for these shapes and labels.
 * They match some ordinary text too, so they are not used on attempts.
 */
const likelyShapes = [
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*-----|$)/g,
  /\b(?:(?:AKIA|ASIA)[A-Z\d]{16}|AIza[\w-]{35}|xox[a-z]-[\w-]{10,}|[sr]k[-_](?:live_|test_)?[A-Za-z\d]{20,}|(?:glpat-|hf_|npm_)[\w-]{20,})/g,
  /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /(?<=\bBearer )[\w.~+/=-]{16,}|(?<=Authorization: (?:Basic|Bearer) )[^\s"']+/gi,
  /(?<=:\/\/[^\s/:@]{0,100}:)[^\s/@]+(?=@)/g,
  // In quotes or after a sign, any value is taken for a secret. In a sentence, only a word with a digit is.
  new RegExp(String.raw`(?<=${label} ?[:=] ?(["']))(?:(?!\1).)+(?=\1)`, 'gi'),
  new RegExp(String.raw`(?<=${label}(?: ?= ?|(?<=passw(?:or)?d): ?))[^\s"',;&]{6,}`, 'gi'),
  new RegExp(String.raw`(?<=${label}(?: ?: ?| is )["']?)(?=[^\s"']*\d)[^\s"',;&]{6,}`, 'gi'),
];

export const redactLikelySecrets = (text: string) =>
  likelyShapes.reduce((rest, shape) => rest.replace(shape, redactedMark), text);

/** Matches the name of a variable that contains a secret. */
export const secretName = /(^|[_-])(API)?(KEY|TOKEN|SECRET|PASSWORD|PAT)($|[_-])/i;
