// How long `passbar check` takes in a repository of 50,000 files, as a whole process. The agent answers at once, so
// nearly all of the time goes into finding the harness and selecting the cases.

import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { renderTable } from '../../src/report/terminal/table.ts';
import { sum } from '../../src/stats/distribution.ts';
import { createTemporaryFolder } from '../../src/system/reaper/reaper.ts';
import { median } from '../median.ts';

const repeats = 5;
const mostSeconds = 3;
const size = { packages: 500, modules: 99, loadedPackages: 20, cases: 20 };

const { path: top, remove } = createTemporaryFolder();
const env = { PATH: process.env.PATH, HOME: top };
const run = (program: string, ...args: string[]) => execFileSync(program, args, { cwd: top, env, stdio: 'pipe' });
const git = (...args: string[]) =>
  run('git', '-c', 'user.name=bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0', ...args);
const cli = resolve('dist/cli.js');
const range = (length: number) => Array.from({ length }, (_, index) => index);

function write(file: string, content: unknown): void {
  mkdirSync(dirname(join(top, file)), { recursive: true });
  writeFileSync(join(top, file), typeof content === 'string' ? content : JSON.stringify(content));
}

/** A module has about 2 kB of code. It imports three others in its package, and the next package. */
function writePackage(number: number): void {
  const body = range(20).map(
    (n) => `export const f${n} = (order: Order) => order.lines.map((line) => line.price * ${n}); // The sum.\n`,
  );
  const next = (number + 1) % size.loadedPackages === 0 ? 'node:fs' : `@acme/p${number + 1}`;
  write(`packages/p${number}/package.json`, { name: `@acme/p${number}`, exports: './src/m0.ts' });
  for (const module of range(size.modules)) {
    const imports = [...[1, 7, 31].map((step) => `./m${(module + step) % size.modules}.js`), next];
    write(`packages/p${number}/src/m${module}.ts`, [...imports.map((each) => `import '${each}';\n`), ...body].join(''));
  }
  symlinkSync('src', join(top, `packages/p${number}/lib`));
}

function writeSuite(root: string, evals: string, harness?: string[]): void {
  const agents = { bot: { type: 'module', module: join(root === '.' ? 'app' : '.', 'main.mjs'), harness } };
  write(join(root, evals, 'passbar.yaml'), { agents });
  write(
    join(root, evals, 'cases/all.json'),
    range(size.cases).map((n) => ({ id: `c${n}`, prompt: 'Say ok.', expected: 'ok' })),
  );
  run(process.execPath, cli, 'baseline', '-C', root, '--evals', evals);
}

/** The processor time includes git's, and says more than the elapsed time on a busy machine. */
function time(...args: string[]) {
  const started = performance.now();
  const printed = run('sh', '-c', '"$@" >/dev/null && times', 'sh', process.execPath, ...args).toString();
  const parts = [...printed.matchAll(/(\d+)m([\d.]+)s/g)].map(
    ([, minutes, seconds]) => Number(minutes) * 60 + Number(seconds),
  );
  return { elapsed: (performance.now() - started) / 1000, processor: sum(parts) };
}

for (const number of range(size.packages)) writePackage(number);
write('app/main.mjs', "export default ({ prompt }) => (prompt ? 'ok' : import('@acme/p0'));");
git('init', '-q', '-b', 'main');
writeSuite('app', 'evals', ['main.mjs']);
writeSuite('.', 'evals');
git('add', '-A');
git('commit', '-qm', 'Start');

const scenarios: [name: string, root: string, file: string, cases: number][] = [
  ['A file that the agent does not load', 'app', 'packages/p400/src/m5.ts', 0],
  ['A module 20 packages away, and a file that is not loaded', 'app', 'packages/p19/src/m5.ts', size.cases],
  ['The same, when every file is harness', '.', 'packages/p19/src/m5.ts', size.cases],
];

const rows = scenarios.map(([name, root, file, cases]) => {
  for (const each of [file, 'packages/p300/src/m1.ts']) appendFileSync(join(top, each), '// Changed.\n');
  const out = join(top, '.git/report.json');
  const timings = range(repeats).map(() => time(cli, 'check', '--base', 'main', '-C', root, '--out', out));
  const seconds = median(timings.map(({ elapsed }) => elapsed));
  const processor = median(timings.map(({ processor }) => processor));
  const { total } = JSON.parse(readFileSync(out, 'utf8'));
  const isMet = seconds <= mostSeconds && total === cases;
  if (!isMet) process.exitCode = 1;
  git('checkout', '-q', '.');
  return [name, String(total), seconds.toFixed(2), processor.toFixed(2), isMet ? 'met' : 'MISSED'];
});

console.log(`Node ${process.version}, ${size.packages * (size.modules + 2)} files\n`);
console.log(
  renderTable(['Change', 'Cases', 'Seconds', 'Processor', `At most ${mostSeconds}`], rows, {
    right: ['Cases', 'Seconds', 'Processor'],
  }),
);
await remove();
