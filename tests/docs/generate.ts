import { commonKeys } from '../../src/agents/keys.ts';
import { agentTypes } from '../../src/agents/registry.ts';
import { checkSchema } from '../../src/grading/checks/registry.ts';
import { scriptSchema } from '../../src/models/scripted/schema.ts';
import { rubricSchema } from '../../src/suite/cases/rubric.ts';
import { caseSchema } from '../../src/suite/cases/schema.ts';
import { barsSchema, configSchema } from '../../src/suite/config/schema.ts';
import { mcpServersKey } from '../../src/tools/mcp/settings.ts';
import { actionFile } from '../support/action.ts';
import { program } from './program.ts';

const code = (text) => (text ? `\`${text}\`` : '');

const table = (header, rows) =>
  [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`).join('');

/** Finds the mapping that a value may be, or that its list contains. */
const findMapping = (schema) => [schema, ...(schema.anyOf ?? []), schema.items].find((each) => each?.properties);

/** Lists a schema's keys with those inside them, except inside the `closed` keys, whose description says enough. */
function listKeys(schema, closed = [], prefix = '') {
  return Object.entries(schema.properties).flatMap(([name, value]) => {
    const key = prefix + name;
    if (!value.description) throw new Error(`The key \`${key}\` needs a description in its schema.`);
    const inner = closed.includes(key) ? undefined : findMapping(value);
    const meaning = value.description + (schema.required?.includes(name) ? ' Required.' : '');
    return [[key, meaning], ...(inner ? listKeys(inner, closed, `${key}.`) : [])];
  });
}

const keyTable = (rows, header = ['Key', 'Meaning']) =>
  table(
    header,
    rows.map(([key, meaning]) => [code(key), meaning]),
  );

/** One table for related types. A row that is not true of all of them names its type. */
function agentTable(...types) {
  const rows = types.flatMap((type) => {
    const { schema } = agentTypes[type];
    const own = Object.entries(schema.properties).filter(([key]) => key !== 'type' && !(key in commonKeys));
    return listKeys({ ...schema, properties: Object.fromEntries(own) }).map((row) => [...row, type]);
  });
  const merged = rows.flatMap(([key, meaning, type]) => {
    const same = rows.filter((other) => other[0] === key && other[1] === meaning);
    if (same.length < types.length) return [[key, `For ${code(type)}: ${meaning}`]];
    return type === types[0] ? [[key, meaning]] : [];
  });
  const findPlace = ([key]) => merged.findIndex((row) => row[0] === key);
  return keyTable(merged.toSorted((a, b) => findPlace(a) - findPlace(b)));
}

const capitalize = (text) => text.charAt(0).toUpperCase() + text.slice(1);

const listCommands = (command, path = []) => [
  { command, name: [...path, command.name()].join(' ') },
  ...command.commands.flatMap((child) => listCommands(child, [...path, command.name()])),
];

const describeArgument = ({ flags, description, defaultValue }) =>
  `- ${code(flags)}: ${description}${defaultValue === undefined ? '' : ` (default: ${defaultValue})`}\n`;

/** An option that several commands have is explained once, at the top. */
function describeCommands() {
  const [, ...commands] = listCommands(program);
  const all = commands.flatMap(({ command }) => command.options.map(describeArgument));
  const shared = new Set(all.filter((line) => all.filter((other) => other === line).length > 2));
  const sections = commands.map(({ command, name }) => {
    const operands = command.registeredArguments.map((one) => {
      const operand = one.name() + (one.variadic ? '...' : '');
      return { flags: one.required ? `<${operand}>` : `[${operand}]`, description: one.description };
    });
    const own = [...operands, ...command.options].map(describeArgument).filter((line) => !shared.has(line));
    const others = command.options.filter((one) => shared.has(describeArgument(one))).map(({ long }) => code(long));
    const list = own.join('') + (others.length > 0 ? `- [Shared](#shared-options): ${others.join(', ')}\n` : '');
    return [`## ${name}\n`, `${capitalize(command.description())}.\n`, list].filter(Boolean).join('\n');
  });
  return [
    `## Every command\n\n${program.options.map(describeArgument).join('')}`,
    `## Shared options\n\n${[...shared].join('')}`,
    ...sections,
  ].join('\n');
}

const { prices } = configSchema.properties;
const wholeConfig = {
  ...configSchema,
  properties: {
    ...configSchema.properties,
    bars: barsSchema,
    prices: { ...prices, properties: { MODEL: { ...prices.additionalProperties, description: "A model's name." } } },
  },
};
const budgets = ['run', 'check', 'drift', 'baseline'].map((mode) => `budget.${mode}`);
const counts = ['tool_calls', 'tool_errors', 'tokens', 'latency', 'diff.added', 'diff.removed'];
const agentFamilies = [
  ['anthropic', 'openai'],
  ['claude-code', 'codex', 'gemini', 'copilot', 'opencode'],
];
const otherTypes = Object.keys(agentTypes).filter((type) => !agentFamilies.flat().includes(type));

/** The text of each `<!-- generated: NAME -->` block in the manual. */
export const generated = {
  config: keyTable(listKeys(wholeConfig, ['bars.overall', 'bars.default', ...budgets])),
  case: keyTable(listKeys(caseSchema, ['prompt', 'input_diff', 'messages', 'samples', 'quarantine'])),
  rubric: keyTable(listKeys(rubricSchema)),
  'mocked tool': keyTable(listKeys(findMapping(caseSchema.properties.mocks.additionalProperties.additionalProperties))),
  checks: keyTable(listKeys(checkSchema, ['set', 'tool_not_called', ...counts]), ['Check', 'What must be true']),
  'every agent': keyTable([
    ['type', `One of ${Object.keys(agentTypes).map(code).join(', ')}. Required.`],
    ...listKeys({ properties: commonKeys }),
  ]),
  ...Object.fromEntries(
    [...agentFamilies, ...otherTypes.map((type) => [type])].map((types) => [types.join(', '), agentTable(...types)]),
  ),
  'default harness': table(
    ['Type', 'Default of `harness`'],
    Object.entries(agentTypes)
      .filter(([, { cli }]) => cli)
      .map(([type, { defaultHarness }]) => [code(type), defaultHarness.map(code).join(', ')]),
  ),
  'mcp server': keyTable(listKeys(mcpServersKey.additionalProperties)),
  script: keyTable(listKeys(scriptSchema, ['default'])),
  'script queue': keyTable(listKeys(scriptSchema.properties.default.items, ['replies.tool_calls', 'replies.usage'])),
  commands: describeCommands(),
  'action inputs': table(
    ['Input', 'Default', 'Meaning'],
    Object.entries(actionFile.inputs).map(([name, input]) => [code(name), code(input.default), input.description]),
  ),
  'action outputs': keyTable(
    Object.entries(actionFile.outputs).map(([name, output]) => [name, output.description]),
    ['Output', 'Meaning'],
  ),
};
