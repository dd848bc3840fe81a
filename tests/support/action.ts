import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { tokenOf } from './github.ts';
import { runtimeToken } from './github-actions.ts';
import { cleanEnv, project, repoRoot, tempDir } from './project.ts';
import { startAction } from './start.ts';

export const actionFile = parse(readFileSync(join(repoRoot, 'action.yml'), 'utf8'));

let lastRunId = 1000;

/** What actions/checkout leaves: one commit, detached, unless `depth` is 0. */
export function checkout(hub, ref, { depth = 1 } = {}) {
  const workspace = project();
  workspace.gitAll(
    ['init', '-q'],
    ['remote', 'add', 'origin', `file://${hub.origin}`],
    ...(depth === 0 ? [['fetch', '-q', 'origin']] : []),
    // Keeping the pack spares git a file for each object.
    ['fetch', '-q', '--keep', '--no-tags', ...(depth ? [`--depth=${depth}`] : []), 'origin', ref],
    ['checkout', '-q', '--detach', 'FETCH_HEAD'],
  );
  return workspace;
}

/** The workflow commands that the runner would obey, from both of its syntaxes. */
function runnerCommands(log) {
  const commands = [];
  let resume;
  for (const line of log.split(/\r\n?|\n/)) {
    const [, name, rest = '', message] =
      /^\s*::([\w-]+)(?: (.*?))?::(.*)$/.exec(line) ?? /##\[([\w-]+)(.*?)\](.*)/.exec(line) ?? [];
    if (!name) continue;
    if (resume) resume = name === resume ? undefined : resume;
    else if (name === 'stop-commands') resume = message;
    else {
      const decode = (text) => text.replace(/%(0A|0D|3A|2C|25)/g, decodeURIComponent);
      const properties = rest
        .split(',')
        .filter(Boolean)
        .map((pair) => pair.split(/=(.*)/, 2).map(decode));
      commands.push({ name, ...Object.fromEntries(properties), message: decode(message) });
    }
  }
  return commands;
}

/**
 * Runs the Action as the runner does, for one of the hub's events, in a fresh checkout unless given a `workspace`.
 * A comment's run has no checkout.
 * The `id` of an earlier run makes it a re-run. Under tests/bundle the promise carries `child`, for tests that signal it.
 */
export function runAction(
  hub,
  event,
  {
    inputs = {},
    env = {},
    workspace = event.name === 'issue_comment' ? project() : checkout(hub, event.sha),
    id = ++lastRunId,
    ...about
  } = {},
) {
  const run = hub.startRun(id, event, { triggeredBy: env.GITHUB_TRIGGERING_ACTOR, ...about });
  const temp = tempDir();
  const file = (name, text = '') => {
    writeFileSync(join(temp, name), text);
    return join(temp, name);
  };
  const defaults = Object.entries(actionFile.inputs).map(([name, input]) => [name, input.default ?? '']);
  const given = { ...Object.fromEntries(defaults), 'github-token': tokenOf('github-actions[bot]'), ...inputs };
  const repository = { full_name: 'acme/shop', default_branch: 'main' };
  const runnerEnv = {
    ...cleanEnv(workspace.home),
    ...Object.fromEntries(Object.entries(given).map(([name, value]) => [`INPUT_${name.toUpperCase()}`, String(value)])),
    CI: 'true',
    GITHUB_ACTIONS: 'true',
    GITHUB_API_URL: hub.url,
    GITHUB_SERVER_URL: hub.site,
    ACTIONS_RESULTS_URL: hub.url,
    ACTIONS_RUNTIME_TOKEN: runtimeToken(id),
    GITHUB_REPOSITORY: 'acme/shop',
    GITHUB_WORKSPACE: workspace.dir,
    GITHUB_EVENT_NAME: event.name,
    GITHUB_EVENT_PATH: file('event.json', JSON.stringify({ repository, ...event.payload })),
    GITHUB_REF: event.ref,
    GITHUB_SHA: event.sha,
    GITHUB_ACTOR: event.actor,
    GITHUB_TRIGGERING_ACTOR: event.actor,
    GITHUB_RUN_ID: String(id),
    GITHUB_RUN_ATTEMPT: String(run.run_attempt),
    GITHUB_OUTPUT: file('output'),
    GITHUB_ENV: file('env'),
    GITHUB_STEP_SUMMARY: file('summary'),
    RUNNER_TEMP: temp,
    ...env,
  };

  const running = startAction({ cwd: workspace.dir, env: runnerEnv });
  const done = running.then((result) => {
    const read = (name) => readFileSync(join(temp, name), 'utf8');
    const written = read('output').matchAll(/^(.+)<<(.+)\n([\s\S]*?)\n\2$/gm);
    const outputs = Object.fromEntries([...written].map(([, name, , value]) => [name, value]));
    const log = result.stdout + result.stderr;
    const commands = runnerCommands(log);
    const annotations = commands.filter(({ name }) => ['error', 'warning', 'notice'].includes(name));
    Object.assign(run, { status: 'completed', conclusion: result.code === 0 ? 'success' : 'failure', annotations });
    const report = existsSync(outputs.report ?? '') ? JSON.parse(readFileSync(outputs.report, 'utf8')) : undefined;
    return { ...result, id, log, commands, annotations, outputs, summary: read('summary'), report, workspace };
  });
  return Object.assign(done, { child: running.child });
}
