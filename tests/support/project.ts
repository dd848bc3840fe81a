import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

export const repoRoot = resolve(import.meta.dirname, '../..');

/** The Node that runs the bundle under test. CI sets it to run the same tests on Node 24. */
export const node = process.env.PASSBAR_TEST_NODE ?? process.execPath;

/** A folder that is removed when the test ends. */
export function tempDir() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'passbar-test-')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));
  return dir;
}

/** Nothing of the machine but its PATH: no key, no git identity, no CI flag. */
export const cleanEnv = (home) => ({
  PATH: `${dirname(node)}:${process.env.PATH}`,
  HOME: home,
  TMPDIR: home,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
});

/** Starts an entry of the bundle. The promise carries `child`, for tests that signal it. */
export function startBundle(entry, args, { cwd, env, input = '' }) {
  const child = spawn(node, [join(repoRoot, 'dist', entry), ...args], { cwd, env });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  child.stdin.on('error', () => {}).end(input);
  onTestFinished(() => void child.kill('SIGKILL'));
  const done = new Promise((finish) => child.on('close', (code, signal) => finish({ code, signal, ...output })));
  return Object.assign(done, { child });
}

/** A user's project in a temporary folder. A file given as an object is written as JSON, which is also YAML. */
export function project(files = {}) {
  const dir = tempDir();
  const home = tempDir();
  const self = {
    dir,
    /** Also the bundle's temporary folder, so a test can see what was left behind. */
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
    git: (...args) =>
      execFileSync('git', args, { cwd: dir, env: cleanEnv(home), encoding: 'utf8', stdio: 'pipe' }).trim(),
    /** Commits everything, starting a repository on `main` if there is none, and returns the commit. */
    commit(message = 'change') {
      if (!self.has('.git')) self.git('init', '-q', '-b', 'main');
      self.git('add', '-A');
      self.git('commit', '-q', '--allow-empty', '-m', message);
      return self.git('rev-parse', 'HEAD');
    },
    cli: (args, { env = {}, input = '' } = {}) =>
      startBundle('cli.js', args, { cwd: dir, env: { ...cleanEnv(home), ...env }, input }),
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
