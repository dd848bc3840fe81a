import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runGit } from './git.ts';
import { cleanEnv, tempDir } from './machine.ts';
import { startCli } from './start.ts';

export { cleanEnv, node, repoRoot, tempDir } from './machine.ts';

/** A user's project in a temporary folder. A file given as an object is written as JSON, which is also YAML. */
export function project(files = {}, { parent = undefined } = {}) {
  const dir = tempDir(parent);
  const home = tempDir(parent);
  const self = {
    dir,
    /** Also passbar's temporary folder, so a test can see what was left behind. */
    home,
    path: (file) => join(dir, file),
    has: (file) => existsSync(join(dir, file)),
    read: (file) => readFileSync(join(dir, file), 'utf8'),
    json: (file) => JSON.parse(self.read(file)),
    /** Null deletes the file. */
    write(changes) {
      for (const [file, content] of Object.entries(changes)) {
        if (content === null) {
          rmSync(self.path(file), { recursive: true });
          continue;
        }
        const plain = typeof content === 'string' || Buffer.isBuffer(content);
        mkdirSync(dirname(self.path(file)), { recursive: true });
        writeFileSync(self.path(file), plain ? content : JSON.stringify(content, null, 2));
      }
      return self;
    },
    git: (...args) => runGit(dir, home, [args]),
    /** Runs several commands, each a list of arguments. */
    gitAll: (...commands) => runGit(dir, home, commands),
    /** Commits everything, starting a repository on `main` if there is none, and returns the commit. */
    commit(message = 'change') {
      const start = self.has('.git') ? [] : [['init', '-q', '-b', 'main']];
      return self.gitAll(
        ...start,
        ['add', '-A'],
        ['commit', '-q', '--allow-empty', '-m', message],
        ['rev-parse', 'HEAD'],
      );
    },
    cli: (args, { env = {}, input = '' } = {}) =>
      startCli(args, { cwd: dir, env: { ...cleanEnv(home), ...env }, input }),
    /** Runs a command with `--out`, and adds the report to its result. */
    async report(args, options = {}) {
      const out = join(tempDir(), 'report.json');
      const result = await self.cli([...args, '--out', out], options);
      if (!existsSync(out)) throw new Error(`No report (exit ${result.code}):\n${result.stdout}${result.stderr}`);
      return { ...result, out, report: JSON.parse(readFileSync(out, 'utf8')) };
    },
  };
  return self.write(files);
}
