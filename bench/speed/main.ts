// Prints the speed tables of docs/benchmarks.md, which also explains the options.
import { execFileSync } from 'node:child_process';
import { availableParallelism, loadavg, networkInterfaces } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { compareGateway } from './gateway.ts';
import { compareLines } from './journal.ts';
import { promptfoo } from './programs.ts';
import { compareInRepository } from './repository.ts';
import { compareRuns } from './runs.ts';
import { compareSizes } from './scaling.ts';
import { compareSlots } from './slots.ts';
import { compareStartUp } from './start-up.ts';
import type { Section, Subject } from './time.ts';

const { values } = parseArgs({
  options: {
    node: { type: 'string', multiple: true, default: [process.execPath] },
    cli: { type: 'string', default: 'dist/cli.js' },
    earlier: { type: 'string' },
    promptfoo: { type: 'string' },
    only: { type: 'string', default: '' },
  },
});

const addresses = Object.values(networkInterfaces()).flat();
if (values.promptfoo && !addresses.every((address) => address?.internal)) {
  throw new Error('Run promptfoo in a loopback-only network namespace: see docs/benchmarks.md.');
}

const subjects = values.node.map((node): Subject => {
  const version = execFileSync(node, ['--version'], { encoding: 'utf8' }).replace(/^v(\d+)\..*/s, '$1');
  return { node, version, cli: resolve(values.cli) };
});

function print({ columns, rows, missed }: Section): void {
  if (rows.length === 0) return;
  for (const row of [columns, columns.map(() => '---'), ...rows]) console.log(`| ${row.join(' | ')} |`);
  console.log(
    `\n${availableParallelism()} cores, with a load of ${loadavg()[1]?.toFixed(1)} over the last 5 minutes.\n`,
  );
  for (const target of missed) console.log(`Missed: ${target}\n`);
  if (missed.length > 0) process.exitCode = 1;
}

const { only, earlier } = values;
print(await compareRuns(subjects, values.promptfoo ? promptfoo(values.promptfoo) : undefined, only));
if ('slots'.includes(only)) print(await compareSlots());
if ('journal'.includes(only)) print(await compareLines());
if ('gateway'.includes(only)) print(await compareGateway());
if ('scaling'.includes(only)) print(await compareSizes(subjects[0] as Subject));
if (earlier && 'start-up'.includes(only)) print(await compareStartUp(subjects, resolve(earlier)));
if (earlier && 'repository'.includes(only)) print(await compareInRepository(subjects[0] as Subject, resolve(earlier)));
