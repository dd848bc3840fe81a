import Type from 'typebox';
import { type Document, getPart, problemAt } from '../../documents/document.ts';
import { closed } from '../../documents/schema/builders.ts';
import type { AgentType } from '../agent-type.ts';
import type { CodingCli } from './cli.ts';
import type { CodingDefinition } from './definition.ts';
import { codingKeys, parseToolRule } from './definition.ts';

/** For the `allowed_tools` of an agent or a case. */
export function* findRuleProblems(cli: CodingCli, entries: string[] | undefined, document: Document) {
  for (const entry of entries ?? []) {
    const fix = cli.refuseRule?.(parseToolRule(entry));
    const message = `An agent of the type \`${cli.type}\` cannot keep to \`${entry}\`.`;
    if (fix) yield problemAt(getPart(document, 'allowed_tools'), message, fix);
  }
}

export const defineCodingType = (cli: CodingCli): AgentType<CodingDefinition> => ({
  schema: closed({ type: Type.Literal(cli.type), ...codingKeys, ...cli.keys }),
  defaultHarness: cli.defaultHarness,
  fileKeys: ['output_schema'],
  callsModel: true,
  *findProblems(definition, document) {
    if (definition.subagent && cli.lacks?.includes('subagent')) {
      const message = `An agent of the type \`${cli.type}\` cannot run a \`subagent\` directly.`;
      yield problemAt(getPart(document, 'subagent'), message, 'Remove it, and ask for the subagent in the prompt.');
    }
    yield* findRuleProblems(cli, definition.allowed_tools, document);
  },
  can: () => ({
    messages: !cli.lacks?.includes('messages'),
    attachments: !cli.lacks?.includes('attachments'),
    state: false,
  }),
  modelFamily: cli.modelFamily,
  defaultConcurrency: cli.defaultConcurrency,
  cli,
  // A case may allow other tools than its agent does.
  openToolList: async (definition) => ({
    list: async ({ options }) => cli.listTools({ ...definition, ...options }),
    async close() {},
  }),
  create: async (definition, context) =>
    (await import('./coding-agent.ts')).createCodingAgent(cli, definition, context),
});
