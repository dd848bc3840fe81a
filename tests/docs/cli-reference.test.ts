import { expect, test } from 'vitest';
import { program } from './program.ts';

const opening = `# Commands and library

<!-- Generated from the code: npx vitest run tests/docs --update -->

Results go to stdout and progress to stderr. \`--out\` writes its file atomically and never changes the exit code.

| Exit code | Meaning |
| --- | --- |
| 0 | Pass |
| 1 | The gate failed; for \`run\`, a case failed |
| 2 | Bad usage or files |
| 3 | Inconclusive: something was not measured |
`;

const library = `## Library

\`\`\`ts
import { check, compare, mutate, run } from 'passbar';

const before = await run({ category: ['tone'], runs: 5, label: 'before' });
const gate = await check({ base: 'origin/main' });
const { mutants } = await mutate({ min: 0.6 });
const { verdict, rows } = await compare(before, 'after.json');
\`\`\`

\`run\`, \`check\` and \`mutate\` return a [report](reports.md), and reject with a \`UsageError\` where the CLI exits 2. They also take
\`cwd\`, \`evals\`, \`scripted\`, \`env\`, \`signal\`, \`onProgress\` and \`onNote\`, and the first two take \`reuse\`. \`compare\` is literal: it confirms
nothing, and a case that the second report lacks counts as not measured. The types \`ModuleAgent\`, \`ToolsFactory\` and
\`Verifier\` describe your own modules.
`;

const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

function sections(command, path = []) {
  const names = [...path, command.name()];
  const operands = command.registeredArguments.map((one) => {
    const name = one.name() + (one.variadic ? '...' : '');
    return { flags: one.required ? `<${name}>` : `[${name}]`, description: one.description };
  });
  const rows = [...operands, ...command.options].map(({ flags, description, defaultValue }) => {
    const meaning = sentence(description) + (defaultValue === undefined ? '' : ` (default: ${defaultValue})`);
    return `| \`${flags}\` | ${meaning} |`;
  });
  const heading =
    path.length > 0 ? `## ${names.join(' ')}\n\n${sentence(command.description())}.\n` : '## Every command\n';
  const table = rows.length > 0 ? `\n| Argument | Meaning |\n| --- | --- |\n${rows.join('\n')}\n` : '';
  return [heading + table, ...command.commands.flatMap((child) => sections(child, names))];
}

test('docs/reference/cli.md has every command and flag', async () => {
  await expect([opening, ...sections(program), library].join('\n')).toMatchFileSnapshot('../../docs/reference/cli.md');
});
