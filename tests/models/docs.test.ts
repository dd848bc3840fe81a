import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentTypes } from '../../src/agents/registry.ts';
import { scriptSchema } from '../../src/models/scripted/schema.ts';
import { loadScript } from '../../src/models/scripted/script.ts';
import { project, repoRoot } from '../support/project.ts';

const page = ['agents', 'services']
  .map((name) => readFileSync(join(repoRoot, `docs/reference/${name}.md`), 'utf8'))
  .join('\n');

/** The keys in the first column of the key table under a heading. */
function keysUnder(heading) {
  const table = page.split(`# ${heading}\n`)[1].split('| Key | Meaning |')[1].split('\n\n')[0];
  return [...table.matchAll(/^\| (`.*?`) \|/gm)].flatMap(([, keys]) => keys.replaceAll('`', '').split(', '));
}

const queue = scriptSchema.properties.default.items;

test.each([
  [['Keys of every agent', 'The tool loop', 'Only for anthropic'], agentTypes.anthropic.schema],
  [['Keys of every agent', 'The tool loop'], agentTypes.openai.schema],
  [['Keys of every agent', 'Keys of a service'], agentTypes.http.schema],
  [['Keys of a server'], agentTypes.openai.schema.properties.mcp_servers.additionalProperties],
  ...['module', 'command'].map((type) => [['Keys of every agent', type], agentTypes[type].schema]),
  [['Keys of a script'], scriptSchema],
  [['Keys of a queue'], queue],
  [['Keys of a reply'], queue.properties.replies.items],
])('the tables under %j list the keys of the schema', (headings, schema) => {
  expect(headings.flatMap(keysUnder).sort()).toEqual(Object.keys(schema.properties).sort());
});

test('the example script loads', async () => {
  const [example] = page.match(/# evals\/scripts\/[^`]*/);
  const script = await loadScript(project({ 's.yaml': example }).dir, 's.yaml');
  expect(script.queuesFor('missing-order')).toHaveLength(3);
});
