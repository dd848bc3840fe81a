import { existsSync } from 'node:fs';
import { basename, delimiter, join, sep } from 'node:path';
import type { Lane } from '../core/agent.ts';
import type { Environment } from '../core/environment.ts';
import { getRedirectFolder, redirectFolderName } from './python-redirect.ts';

/** What programs need to start, to find their certificates and to get through a proxy. */
const basics =
  /^(PATH|HOME|USER|LOGNAME|SHELL|LANG|LC_\w+|TZ|TMPDIR|TEMP|TMP|(HTTPS?|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|LD_LIBRARY_PATH|SYSTEMROOT|COMSPEC|PATHEXT|USERPROFILE)$/i;

const secrets = /^((GITHUB|GH)_(ENTERPRISE_)?TOKEN|PASSBAR_HOLDOUT_KEY|INPUT_GITHUB.TOKEN|INPUT_HOLDOUT.KEY)$/i;

/** The action's inputs, the runner's own tokens, and the files through which a step commands the runner. */
const runnerOnly = /^(INPUT_.*|ACTIONS_.*|GITHUB_(ENV|OUTPUT|PATH|STATE|STEP_SUMMARY))$/i;

/** These tell uv to install outside the project's own `.venv`. */
const sharedPython = /^(VIRTUAL_ENV|UV_PROJECT_ENVIRONMENT|UV_SYSTEM_PYTHON)$/;

/** Everything but the GitHub token, the hold-out key and the runner's command files, under whatever name. */
export function withoutCredentials(env: Environment): Record<string, string> {
  const entries = Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const withheld = new Set(entries.filter(([name, value]) => value && secrets.test(name)).map(([, value]) => value));
  return Object.fromEntries(
    entries.filter(([name, value]) => !secrets.test(name) && !runnerOnly.test(name) && !withheld.has(value)),
  );
}

/** A minimal environment, plus the named variables. A pull request can edit the names, so they unlock no credential. */
export function childEnvironment(env: Environment, names: readonly string[] = []): Record<string, string> {
  const entries = Object.entries(withoutCredentials(env)).filter(([name]) => basics.test(name) || names.includes(name));
  const redirect = env.PYTHONPATH?.split(delimiter).find((folder) => basename(folder) === redirectFolderName);
  return { ...(redirect && { PYTHONPATH: redirect }), ...Object.fromEntries(entries) };
}

/** The environment of a program that serves one attempt. */
export const withLane = (env: Environment, lane: Lane | undefined): Record<string, string> =>
  withoutCredentials({ ...env, ...lane?.env });

/** A proxy cannot reach the scripted model, which listens on this machine's loopback. */
export function skipProxyForLoopback(env: Record<string, string>): Record<string, string> {
  if (!Object.keys(env).some((name) => /^https?_proxy$/i.test(name))) return {};
  const hosts = [env.no_proxy ?? env.NO_PROXY, '127.0.0.1'].filter(Boolean).join(',');
  return { no_proxy: hosts, NO_PROXY: hosts };
}

/** The environment of programs in a copy. A variable that names a path in the checkout names the copy's. */
export function redirectPaths(env: Environment, checkout: string, copy: string): Environment {
  const isIn = (folder: string, path: string) => `${path}${sep}`.startsWith(folder + sep);
  const redirect = (name: string, path: string) => {
    const inCopy = isIn(checkout, path) && !isIn(copy, path) && copy + path.slice(checkout.length);
    // A program that the copy lacks can still be run from the checkout.
    return inCopy && (name !== 'PATH' || existsSync(inCopy)) ? inCopy : path;
  };
  const entries = Object.entries(env)
    .map(
      ([name, value = '']) =>
        [
          name,
          value
            .split(delimiter)
            .map((path) => redirect(name, path))
            .join(delimiter),
        ] as const,
    )
    // With these, uv would point an environment that the head uses at the copy.
    .filter(([name, value]) => env[name] !== undefined && (!sharedPython.test(name) || isIn(copy, value)));
  const moved: Environment = Object.fromEntries(entries);
  return { ...moved, PYTHONPATH: [getRedirectFolder(copy), moved.PYTHONPATH].filter(Boolean).join(delimiter) };
}

/**
 * Python installs into one environment for all folders. A command that installed the base's packages there would turn
 * the head into the base. So it gets no active environment, and pip refuses to install outside one.
 */
export function withoutSharedPython(env: Record<string, string>): Record<string, string> {
  const { PATH = '', ...rest } = Object.fromEntries(Object.entries(env).filter(([name]) => !sharedPython.test(name)));
  const folders = PATH.split(delimiter).filter((folder) => !existsSync(join(folder, '../pyvenv.cfg')));
  return { ...rest, PATH: folders.join(delimiter), PIP_REQUIRE_VIRTUALENV: '1' };
}
