import { resolve } from 'node:path';
import type { Command } from '@commander-js/extra-typings';
import { errorMessage } from '../core/errors.ts';
import type { Verdict } from '../core/reason.ts';
import type { Report } from '../core/report.ts';
import { createSession, type Session } from '../core/session.ts';
import { createProgressLog } from '../runner/progress-log.ts';
import { createRedactor } from '../runner/redact.ts';
import { withoutCommands } from '../text/plain-text.ts';

/** What a command may do to the outside. */
export interface Cli {
  /** The session that the global flags describe. */
  session(): Session;
  /** Writes a result and a line end to stdout. It redacts secrets and disables GitHub workflow commands. */
  print(text: string): void;
  /** The same, to stderr. */
  warn(text: string): void;
  /** Writes a secret that the user asked for to stdout, unredacted. */
  printSecret(secret: string): void;
  stdin: NodeJS.ReadableStream;
  /** How stdout can be drawn on. */
  terminal: { color: boolean; width: number };
  /** Writes a file, if one was asked for. A failure is reported and never changes the exit code. */
  save(file: string | undefined, render: () => Iterable<string> | Promise<string>): Promise<void>;
  /** Prints a report, writes the files asked for, and sets the exit code from its verdict. */
  finish(report: Report, files: { out?: string; junit?: string }): Promise<void>;
  exitWith(code: 0 | 1 | 2 | 3): void;
}

/** Adds a command to the program. It imports its flow when it runs, so that start-up stays quick. */
export type AddCommand = (program: Command, cli: Cli) => void;

export const exitCodes = { pass: 0, fail: 1, inconclusive: 3 } as const satisfies Record<Verdict, number>;

interface Place {
  cwd?: string;
  evals: string;
  scripted?: boolean;
}

/**
 * Work that listens to the result, such as a run, ends with what it has. Until something listens, a signal ends the
 * process as usual, because a handler would have to wait for the end of a long computation.
 */
function watchSignals(host: NodeJS.Process): AbortSignal {
  const cancel = new AbortController();
  const onSignal = () => {
    cancel.abort();
    // npm passes Ctrl-C on, so only a later one means "leave now".
    setTimeout(() => host.once('SIGINT', () => host.exit(exitCodes.inconclusive)), 1000).unref();
  };
  const listen = cancel.signal.addEventListener.bind(cancel.signal);
  let isHandled = false;
  cancel.signal.addEventListener = (...listener: Parameters<typeof listen>) => {
    if (!isHandled) for (const name of ['SIGINT', 'SIGTERM']) host.on(name, onSignal);
    isHandled = true;
    listen(...listener);
  };
  return cancel.signal;
}

/** The `Cli` of a process. `place` gives the global flags, once they are parsed. */
export function createCli(
  host: NodeJS.Process,
  place: () => Place,
  overrides: Partial<Session>,
): Cli & { exitCode: number } {
  const { env, stdout, stderr } = host;
  const log = createProgressLog(stderr, env);
  const redact = createRedactor(env);
  const signal = watchSignals(host);
  const write = (stream: NodeJS.WriteStream, text: string) => {
    log.done();
    stream.write(`${withoutCommands(redact(text))}\n`);
  };
  // A reader that leaves early, such as `head`, must not change the exit code.
  for (const stream of [stdout, stderr]) stream.on('error', () => {});

  const cli: Cli & { exitCode: number } = {
    exitCode: 0,
    terminal: {
      color: Boolean(stdout.isTTY && stdout.hasColors()),
      width: stdout.isTTY ? stdout.columns : Number.POSITIVE_INFINITY,
    },
    session() {
      const { cwd = '.', evals, scripted = false } = place();
      const root = resolve(cwd);
      const typedRoot = root === resolve() ? undefined : cwd;
      return createSession({ root, typedRoot, evals, scripted, env, signal, log, ...overrides });
    },
    print: (text) => write(stdout, text),
    warn: (text) => write(stderr, text),
    printSecret: (secret) => void stdout.write(`${secret}\n`),
    // Node opens stdin when it is first asked for, and most commands never need it.
    get stdin() {
      return host.stdin;
    },
    exitWith(code) {
      cli.exitCode = code;
    },
    async save(file, render) {
      if (file === undefined) return;
      const { writeFileAtomic } = await import('../system/files/write.ts');
      try {
        await writeFileAtomic(resolve(cli.session().root, file), await render());
      } catch (error) {
        cli.warn(`Could not write ${file}: ${errorMessage(error)}`);
      }
    },
    async finish(report, { out, junit }) {
      const { formatReport } = await import('../store/report.ts');
      await cli.save(out, () => formatReport(report));
      await cli.save(junit, async () => (await import('../report/junit.ts')).renderJunit(report));
      const render = await loadRenderer(report);
      cli.print(render(report, cli.terminal));
      cli.exitWith(exitCodes[report.verdict]);
    },
  };
  return cli;
}

async function loadRenderer({ mode, sides }: Report) {
  if (mode === 'mutate') return (await import('../flows/mutate/terminal.ts')).renderMutation;
  if (sides) return (await import('../flows/compare/terminal.ts')).renderSides;
  return (await import('../report/terminal/terminal.ts')).renderTerminal;
}
