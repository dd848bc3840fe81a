import { execFile, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';

export const example = resolve('examples/local-model');

/** The address in the example's config. */
export const exampleUrl = 'http://127.0.0.1:8080';

interface Server {
  url: string;
  stop(): Promise<unknown>;
}

/** Runs llama.cpp's server on one thread and a free port, and waits until it has loaded its model. */
export async function startServer(command: string[], options: SpawnOptions): Promise<Server> {
  // With port 0 the system picks a free port, which the server then prints.
  const server = spawn('nice', ['-n', '10', ...command, '--port', '0', '--threads', '1'], {
    ...options,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const closed = once(server, 'close');

  const url = await new Promise<string>((resolve, reject) => {
    let log = '';
    server.stderr?.on('data', function readUntilReady(chunk) {
      log += chunk;
      const address = /server is listening on (http:\/\/127\.0\.0\.1:\d+)\s/.exec(log)?.[1];
      if (!address) return;
      // The rest of the log is still drained, or the server would stop when the pipe is full.
      server.stderr?.off('data', readUntilReady).resume();
      resolve(address);
    });
    closed.then(() => reject(new Error(`llama-server ended before it was ready:\n${log}`)), reject);
  });

  function stop() {
    server.kill('SIGKILL');
    return closed;
  }
  return { url, stop };
}

/** Serves the example's model. The first call downloads the model and builds the server, which takes minutes. */
export async function startRealModel(): Promise<Server> {
  const script = join(example, 'serve.sh');
  // Only the installation needs the machine's settings for downloads.
  await promisify(execFile)('bash', [script, '--version'], { maxBuffer: Number.POSITIVE_INFINITY });
  const { PATH, HOME, XDG_CACHE_HOME } = process.env;
  return startServer(['bash', script], { env: { PATH, HOME, XDG_CACHE_HOME } });
}
