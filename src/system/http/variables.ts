import type { AgentContext } from '../../core/agent.ts';
import { RunStopped, UsageError } from '../../core/errors.ts';
import { withoutCredentials } from '../environment.ts';

const reference = /\$\{([A-Za-z_]\w*)\}/g;

/** The ways in which shells, workflows and other tools name a variable. */
const otherSpelling = /\$\{|\$[A-Z_]{2}|\{\{?\s*env[.:]/;

type Reader = Pick<AgentContext, 'name' | 'env'>;

/** Lists the names that these texts write as `${NAME}`. */
export const listVariables = (texts: string[]): string[] =>
  texts.flatMap((text) => [...text.matchAll(reference)].map(([, name = '']) => name));

/** Such a text would be sent as it is, which its author cannot have meant. */
export const hasMisspeltVariable = (text: string): boolean => otherSpelling.test(text.replace(reference, ''));

/** A pull request can edit both the names and the URL, so no name gives the GitHub token or the hold-out key. */
function fillVariables(text: string, { name: agent, env }: Reader): string {
  return text.replace(reference, (_, name: string) => {
    const allowed = withoutCredentials(env);
    const value = Object.hasOwn(allowed, name) && allowed[name]?.trim();
    if (value) return value;
    const fix = env[name]?.trim?.()
      ? 'Use another credential. passbar never sends the GitHub token, the hold-out key or the variables of the runner.'
      : `Set ${name}.`;
    throw new RunStopped('missing_key', { problem: `There is no value of ${name} for ${agent}`, fix });
  });
}

export function fillHeaders(headers: Record<string, string> = {}, reader: Reader): Record<string, string> {
  const filled = Object.entries(headers).map(([name, text]) => {
    const value = fillVariables(text, reader).trim();
    if (/^[\t\x20-\x7e\x80-\xff]*$/.test(value)) return [name.toLowerCase(), value];
    throw new UsageError({
      message: `The header ${name} of ${reader.name} contains a line break, or another character that HTTP does not allow.`,
      fix: 'Correct it, or the variable that it names.',
    });
  });
  return Object.fromEntries(filled);
}

export const isHttpUrl = (url: string): boolean => /^https?:\/\//i.test(url) && URL.canParse(url);

export function fillUrl(url: string, reader: Reader): string {
  const filled = fillVariables(url, reader);
  if (isHttpUrl(filled)) return filled;
  throw new UsageError({
    message: `The URL of ${reader.name}, ${JSON.stringify(url)}, is not an http or https URL once its variables are filled in.`,
    fix: 'Correct it, or the variable that it names.',
  });
}
