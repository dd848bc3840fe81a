import { agentTypes } from '../agents/registry.ts';
import { remarks } from '../documents/schema/builders.ts';
import { scriptSchema } from '../models/scripted/schema.ts';
import { rubricSchema } from './cases/rubric.ts';
import { caseListSchema, caseSchema, checkItemSchema, defaultsSchema, turnSchema } from './cases/schema.ts';
import { barsSchema, configSchema } from './config/schema.ts';

const $schema = 'http://json-schema.org/draft-07/schema#';

const agent = { $ref: '#/definitions/agent' };
const oneCase = { $ref: '#/definitions/case' };
const cases = { type: 'array', items: oneCase };
const withChecks = (list: object) => ({ ...list, items: checkItemSchema });
const turn = {
  ...turnSchema,
  properties: { ...turnSchema.properties, checks: withChecks(turnSchema.properties.checks) },
};
const checkLists = {
  checks: withChecks(caseSchema.properties.checks),
  prompt_checks: withChecks(caseSchema.properties.prompt_checks),
  turns: { ...caseSchema.properties.turns, items: { anyOf: [{ type: ['string', 'number'] }, turn] } },
};
const { id: _id, case_id: _caseId, ...sharedKeys } = caseSchema.properties;
const defaults = { ...defaultsSchema, additionalProperties: false, properties: { ...sharedKeys, ...checkLists } };

/** The JSON Schemas that editors use, by file name. They join the parts that the loader validates separately. */
export const publishedSchemas: Record<string, object> = {
  'config.schema.json': {
    $schema,
    title: 'passbar config',
    ...configSchema,
    properties: {
      ...configSchema.properties,
      agents: { ...configSchema.properties.agents, additionalProperties: agent },
      judge: { ...configSchema.properties.judge, allOf: [agent] },
      user: { ...configSchema.properties.user, allOf: [agent] },
      bars: barsSchema,
      defaults,
    },
    definitions: {
      agent: {
        anyOf: Object.values(agentTypes).map(({ schema }) => ({
          ...schema,
          properties: { ...schema.properties, ...remarks },
        })),
      },
    },
  },
  'cases.schema.json': {
    $schema,
    title: 'passbar cases',
    anyOf: [oneCase, cases, { ...caseListSchema, properties: { ...caseListSchema.properties, cases, defaults } }],
    definitions: {
      case: {
        type: 'object',
        additionalProperties: false,
        properties: {
          ...caseSchema.properties,
          id: { ...caseSchema.properties.id, type: ['string', 'number'] },
          case_id: { ...caseSchema.properties.case_id, type: ['string', 'number'] },
          ...checkLists,
        },
      },
    },
  },
  'rubric.schema.json': { $schema, title: 'passbar rubric', ...rubricSchema },
  'script.schema.json': { $schema, title: 'passbar script', ...scriptSchema },
};
