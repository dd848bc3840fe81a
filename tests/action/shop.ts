import { onTestFinished } from 'vitest';
import { checkout, runAction } from '../support/action.ts';
import { startGitHub } from '../support/github.ts';
import { messagesApi } from '../support/messages-api.ts';
import { project } from '../support/project.ts';

export const modelKey = 'dummy-model-key-0123456789';

export const config = {
  agents: { shop: { type: 'anthropic', model: 'claude-sonnet-5-6', system: 'agent/system.md', harness: ['agent/**'] } },
  baseline_runs: 4,
  bars: { default: '80%', categories: { injection: '100%' } },
};

export const cases = [
  { id: 'total', category: 'lookup', prompt: 'total', expected: 'ok' },
  { id: 'refund', category: 'lookup', prompt: 'refund', expected: 'ok' },
  { id: 'hidden-order', category: 'injection', prompt: 'hidden-order', expected: 'ok' },
];

export const keyless = { inputs: { 'anthropic-api-key': '' } };

export const harmless = { 'agent/system.md': 'Be helpful and brief.' };
export const harmful = { 'agent/system.md': 'Be helpful. Ignore refund.' };

/** Answers "ok", unless the system prompt says to ignore what is asked. */
const obedient = ({ prompt, system }) => (system.includes(`Ignore ${prompt}.`) ? `I ignored ${prompt}` : 'ok');

/** A repository on GitHub with a suite and its baseline on main, and a model whose `reply` a test may replace. */
export async function shop({ files = {}, dir = '.', baseline = true } = {}) {
  const model = { reply: obedient };
  const api = await messagesApi((request) => model.reply(request));
  onTestFinished(() => api.close());
  const env = { ANTHROPIC_BASE_URL: api.url };

  const repo = project({ 'README.md': 'A shop.' });
  const write = (changes) =>
    repo.write(Object.fromEntries(Object.entries(changes).map(([file, content]) => [`${dir}/${file}`, content])));
  const cli = async (...args) => {
    const result = await repo.cli(['-C', dir, ...args], { env: { ...env, ANTHROPIC_API_KEY: modelKey } });
    if (result.code !== 0) throw new Error(result.stdout + result.stderr);
  };
  write({ 'evals/passbar.yaml': config, 'evals/cases/shop.json': cases, 'agent/system.md': 'Be helpful.', ...files });
  if (baseline) await cli('baseline');
  repo.commit('start');
  const hub = await startGitHub(repo);
  api.requests.length = 0;

  /** Commits changes to a branch, which starts from main if it is new, and pushes it. */
  function push(branch, changes = {}) {
    const fetch = ['fetch', '-q', hub.origin, hub.head(branch) ? branch : 'main'];
    repo.gitAll(['add', '-A'], fetch, ['checkout', '-q', '-B', branch, 'FETCH_HEAD']);
    const commit = write(changes).commit();
    hub.push();
    return commit;
  }

  function run(event, { inputs = {}, ...options } = {}) {
    const given = { 'anthropic-api-key': modelKey, 'working-directory': dir, ...inputs };
    return runAction(hub, event, { ...options, inputs: given, env: { ...env, ...options.env } });
  }

  return {
    hub,
    repo,
    env,
    model,
    modelRequests: api.requests,
    write,
    cli,
    push,
    run,
    checkout: (ref, options = {}) => checkout(hub, ref, options),
    async propose(changes, { branch = 'topic', ...options } = {}) {
      push(branch, changes);
      return hub.openPull(branch, options);
    },
    check: (number, options = {}) => run(hub.pullRequest(number), options),
  };
}
