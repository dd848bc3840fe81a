import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { quoted } from '../../support/git.ts';
import { tempDir } from '../../support/project.ts';
import { pathWith } from './fake-cli.ts';

// A recording has a line for each call of the CLI, `{ call, stderr, exit }`, and then one for each thing that it printed.
// A call with no `exit` was still running when passbar ended it.
const fileOf = (name) => join(import.meta.dirname, 'recordings', `${name}.jsonl`);

/** A call is known by its first argument, and an export by its session too. */
const nameTheCall = 'call=$1; [[ $1 == export ]] && call="export $3"';

const textOf = (file) => (existsSync(file) ? readFileSync(file, 'utf8') : '');
const linesOf = (text) => text.split('\n').filter(Boolean);

const aboutMachine = /"method":"(remoteControl|account|thread)\//;

const scrub = (text) =>
  text
    .replace(/\/?[\w./-]*passbar-[0-9a-f]{20}/g, '/scratch')
    .replace(/127\.0\.0\.1:\d+/g, '127.0.0.1')
    .replace(/"username":"[^"]*"/g, '"username":"user"');

/** Stands in front of the real CLI, and keeps the first call of each kind. It needs `sandbox: off`. */
export function recorder({ program }, name) {
  const folder = tempDir();
  const script = `${nameTheCall}
    PATH=\${PATH#*:}
    kept=${quoted(folder)}/$call
    mkdir "$kept" 2>/dev/null || exec ${program} "$@"
    ${program} "$@" 2>"$kept/stderr" | tee "$kept/stdout"
    code=\${PIPESTATUS[0]}
    echo $code >"$kept/exit"
    cat "$kept/stderr" >&2
    exit $code`;

  function save() {
    const lines = readdirSync(folder).flatMap((call) => {
      const [stdout, stderr, exit] = ['stdout', 'stderr', 'exit'].map((file) => textOf(join(folder, call, file)));
      const printed = stdout.startsWith('{\n') ? [stdout] : linesOf(stdout).filter((line) => !aboutMachine.test(line));
      return [
        { call, stderr, exit: exit ? Number(exit) : undefined },
        ...printed.map((text) => (text.startsWith('{') ? JSON.parse(text) : text)),
      ];
    });
    mkdirSync(dirname(fileOf(name)), { recursive: true });
    writeFileSync(fileOf(name), scrub(lines.map((line) => `${JSON.stringify(line)}\n`).join('')));
  }
  return { PATH: pathWith(program, script), save };
}

/** The environment for a CLI that plays a recording, whose calls `edit` may change first. */
export function replay({ program }, name, edit = (call) => call) {
  const calls = [];
  for (const line of linesOf(readFileSync(fileOf(name), 'utf8')).map((text) => JSON.parse(text))) {
    if (line.call) calls.push({ ...line, printed: [] });
    else calls.at(-1).printed.push(typeof line === 'string' ? line : JSON.stringify(line));
  }
  const branches = calls.map(edit).map(({ call, printed, stderr, exit }) => {
    const end = exit === undefined ? 'sleep 600' : `exit ${exit}`;
    return `${quoted(call)}) printf '%s\\n' ${printed.map(quoted).join(' ')}; printf %s ${quoted(stderr)} >&2; ${end};;`;
  });
  const script = `${nameTheCall}\ncase $call in\n${branches.join('\n')}\nesac\nexit 64`;
  const key = 'dummy-key-for-a-fake-cli';
  return { PATH: pathWith(program, script), ANTHROPIC_API_KEY: key, OPENAI_API_KEY: key };
}
