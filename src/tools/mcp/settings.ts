import Type, { type Static } from 'typebox';
import type { Problem } from '../../core/errors.ts';
import { type Document, getPart, problemAt } from '../../documents/document.ts';
import { closed, mappingOf, text, texts } from '../../documents/schema/builders.ts';
import { findHeaderProblems, findUrlProblems, headersKey } from '../../documents/schema/http.ts';

const server = closed({
  command: Type.Optional(
    Type.Array(Type.String(), {
      minItems: 1,
      description: 'The program and arguments that start a stdio server. It runs in the project root, without a shell.',
    }),
  ),
  url: text('The address of a Streamable HTTP server. Give this or `command`.'),
  headers: headersKey,
  tools: texts("The names of the server's tools that the agent gets. Default: all."),
});

export type McpServer = Static<typeof server>;

export const mcpServersKey = Type.Optional(mappingOf(server, 'MCP servers whose tools the agent gets, by name.'));

export function* findMcpProblems(servers: Record<string, McpServer> = {}, document: Document): Generator<Problem> {
  for (const [name, { command, url, headers }] of Object.entries(servers)) {
    const place = getPart(document, name);
    if (!command === !url) {
      const message = `\`${place.name}\` has ${url ? 'both `command` and `url`' : 'no `command` and no `url`'}.`;
      yield problemAt(place, message, 'Give one of them, as in `command: [node, server.js]`.');
    } else if (command && headers) {
      const fix = "Remove it. To pass variables to the command, list their names under the agent's `env`.";
      yield problemAt(getPart(place, 'headers'), `\`${place.name}\` has \`headers\`, but no \`url\`.`, fix);
    }
    yield* findUrlProblems(url, getPart(place, 'url'));
    yield* findHeaderProblems(headers, getPart(place, 'headers'));
  }
}
