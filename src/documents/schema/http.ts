import Type from 'typebox';
import type { Problem } from '../../core/errors.ts';
import { hasMisspeltVariable, isHttpUrl, listVariables } from '../../system/http/variables.ts';
import { type Document, getPart, problemAt, showJson } from '../document.ts';
import { mappingOf } from './builders.ts';

const variableSyntax = '$' + '{NAME}';

export const headersKey = Type.Optional(
  mappingOf(Type.String(), `HTTP headers to send. \`${variableSyntax}\` takes a value from the environment.`),
);

function* findVariableProblems(text: string, place: Document): Generator<Problem> {
  if (!hasMisspeltVariable(text)) return;
  const message = `\`${place.name}\` names a variable in a way that passbar does not read.`;
  yield problemAt(place, message, `Write it as ${variableSyntax}.`);
}

export function* findHeaderProblems(headers: Record<string, string> = {}, document: Document): Generator<Problem> {
  for (const [name, value] of Object.entries(headers)) {
    const place = getPart(document, name);
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) {
      yield problemAt(place, `${showJson(name)} is not the name of a header.`, 'Use only letters, digits and hyphens.');
    }
    yield* findVariableProblems(value, place);
  }
}

/** A URL with variables in it is checked when the agent starts. */
export function* findUrlProblems(url: string | undefined, place: Document): Generator<Problem> {
  if (url === undefined) return;
  yield* findVariableProblems(url, place);
  if (isHttpUrl(url) || hasMisspeltVariable(url) || listVariables([url]).length > 0) return;
  const message = `\`${place.name}\` is ${showJson(place.value)}, which is not an http or https URL.`;
  yield problemAt(place, message, 'Start it with http:// or https://.');
}
