import { availableParallelism, networkInterfaces } from 'node:os';
import { renderTable } from '../../src/report/terminal/table.ts';
import { median } from '../median.ts';
import { type Timing, time, type Work } from './time.ts';
import { floor, passbar, promptfoo, type Tool } from './tools.ts';

interface Workload extends Work {
  name: string;
  repeats: number;
  /** The most that passbar may take, as a multiple of the floor. */
  most: { seconds?: number; megabytes?: number };
}

const workloads: Workload[] = [
  { name: '36 attempts', cases: 12, runs: 3, repeats: 11, most: { seconds: 1.5 } },
  { name: '10,000 attempts', cases: 2000, runs: 5, repeats: 3, most: { seconds: 1.4, megabytes: 1.25 } },
  { name: '10,000 cases', cases: 10_000, runs: 1, repeats: 3, most: { seconds: 1.4, megabytes: 1.25 } },
  { name: '600 at 200 ms', cases: 200, runs: 3, latencyMs: 200, repeats: 3, most: { seconds: 1.05 } },
  { name: '600, a fifth 429', cases: 200, runs: 3, latencyMs: 200, limited: true, repeats: 1, most: { seconds: 1.3 } },
  { name: '100,000 attempts', cases: 20_000, runs: 5, repeats: 1, most: {} },
];

/** promptfoo is compared only where it cannot reach anything but our own server. */
function rivals(): Tool[] {
  if (!process.env.PROMPTFOO) return [];
  if (
    Object.values(networkInterfaces())
      .flat()
      .every((address) => address?.internal)
  )
    return [promptfoo(process.env.PROMPTFOO)];
  throw new Error('Run promptfoo in a loopback-only network namespace: see docs/benchmarks.md.');
}

const typical = (timings: Timing[]): Timing => ({
  seconds: median(timings.map(({ seconds }) => seconds)),
  megabytes: median(timings.map(({ megabytes }) => megabytes)),
  lost: Math.max(...timings.map(({ lost }) => lost)),
});

const rows: string[][] = [];
const missed: string[] = [];
const own = new Map<string, Timing>();

function addRow(workload: Workload, tool: Tool, timing: Timing, least: Timing): void {
  const ratios = [timing.seconds / least.seconds, timing.megabytes / least.megabytes].map((ratio) => ratio.toFixed(2));
  rows.push([
    workload.name,
    tool.name,
    timing.seconds.toFixed(2),
    timing.megabytes.toFixed(0),
    ...ratios,
    String(timing.lost),
  ]);
}

const wanted = process.argv.slice(2);
for (const workload of workloads.filter(({ name }) => wanted.length === 0 || wanted.includes(name))) {
  console.error(`${workload.name}…`);
  // In turns, so that a slow spell of the machine falls on both.
  const turns: [Timing, Timing][] = [];
  while (turns.length < workload.repeats) turns.push([await time(floor, workload), await time(passbar, workload)]);
  const [least, ours] = [typical(turns.map(([first]) => first)), typical(turns.map(([, second]) => second))];
  own.set(workload.name, ours);
  addRow(workload, floor, least, least);
  addRow(workload, passbar, ours, least);
  if (workload.cases < 10_000)
    for (const rival of rivals()) addRow(workload, rival, await time(rival, workload), least);

  if (ours.lost > 0) missed.push(`${workload.name}: ${ours.lost} attempts lost`);
  for (const measure of ['seconds', 'megabytes'] as const) {
    const most = workload.most[measure] ?? Infinity;
    if (ours[measure] > most * least[measure]) missed.push(`${workload.name}: ${measure} over ${most} times the floor`);
  }
}

const [small, large] = [own.get('10,000 attempts'), own.get('100,000 attempts')];
if (small && large && large.seconds / 10 > 1.2 * small.seconds) missed.push('100,000 attempts: over 20% slower each');
if (large && large.megabytes >= 1024) missed.push('100,000 attempts: 1 GB or more');

const right = ['Seconds', 'Peak MB', 'Time ÷ floor', 'Memory ÷ floor', 'Lost'];
console.log(`Node ${process.version}, ${availableParallelism()} cores, a loopback Messages API\n`);
console.log(renderTable(['Work', 'Tool', ...right], rows, { right }));
for (const miss of missed) console.log(`Missed: ${miss}`);
process.exitCode = missed.length > 0 ? 1 : 0;
