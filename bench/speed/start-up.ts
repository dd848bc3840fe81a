// Compares short commands with those of an earlier release.

import { passbar, writeSuite } from './programs.ts';
import { timeRun } from './runs.ts';
import {
  divide,
  formatRatios,
  formatTiming,
  type Section,
  type Subject,
  type Timing,
  time,
  timeInTurns,
  withFolder,
} from './time.ts';

const repeats = 21;
const most = 1.1;

const timeCommand = (node: string, args: string[]) =>
  withFolder(writeSuite(12), async (folder) => {
    const timing = await time(node, args, folder, {});
    if (timing.code !== 0) throw new Error(`${args.join(' ')} exited with code ${timing.code}.`);
    return timing;
  });

const commands: Record<string, (node: string, cli: string) => Promise<Timing>> = {
  '`--version`': (node, cli) => timeCommand(node, [cli, '--version']),
  '`validate`, 12 cases': (node, cli) => timeCommand(node, [cli, 'validate']),
  '`run`, 36 attempts': (node, cli) => timeRun(node, passbar(cli), { cases: 12, runs: 3 }),
};

export async function compareStartUp(subjects: Subject[], earlierCli: string): Promise<Section> {
  const section: Section = {
    columns: ['Command', 'Node', 'Earlier', 'Now', '÷ earlier: time, CPU, memory'],
    rows: [],
    missed: [],
  };
  for (const [name, measure] of Object.entries(commands)) {
    for (const { node, version, cli } of subjects) {
      const measurements = [earlierCli, cli].map((each) => () => measure(node, each));
      const [earlier, now] = (await timeInTurns(repeats, measurements)) as [Timing, Timing];
      section.rows.push([name, version, formatTiming(earlier), formatTiming(now), formatRatios(divide(now, earlier))]);
      if (now.seconds > most * earlier.seconds)
        section.missed.push(`${name}, on Node ${version}: over ${most} times as slow`);
    }
  }
  return section;
}
