import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { runAction } from '../../support/action.ts';
import { startGitHub } from '../../support/github.ts';
import { messagesApi } from '../../support/messages-api.ts';
import { project } from '../../support/project.ts';

/** Planted in every part of every hold-out: its id, prompt, checks, category, file name and fixture. */
export const marker = 'zqxmarker';

const tuned = ['a', 'b', 'c', 'd', 'e', 'f'];
export const heldOut = [1, 2, 3, 4].map((n) => `${marker}${n}`);

export const holdoutFiles = (name) => ({
  [`evals/holdouts/${name}.json`]: {
    id: name,
    category: name,
    prompt: `Say ${name}`,
    input_diff: `evals/fixtures/${name}/change.diff`,
    checks: [{ contains: `${name} done` }],
  },
  [`evals/fixtures/${name}/change.diff`]: `+${name}\n`,
});

export const config = {
  agents: { shop: { type: 'anthropic', model: 'claude-sonnet-5-6', system: 'agent/system.md', harness: ['agent/**'] } },
};

/** Seals the plain hold-outs, and returns the secret key. */
export async function sealAll(repo) {
  const key = (await repo.cli(['holdout', 'keygen'])).stdout.trim();
  expect(await repo.cli(['holdout', 'seal'])).toMatchObject({ code: 0 });
  return key;
}

/**
 * A committed project with a baseline, and the model behind it. A test sets the `world`: which questions the model
 * gets `wrong`, what `model` answers, and a `reply` that overrides all else.
 */
export async function watchedShop({ holdouts = 'none', files = {} } = {}) {
  const world = { model: 'claude-sonnet-5-6', wrong: [], reply: undefined };
  const api = await messagesApi((request) => {
    const name = /Say (\S+)/.exec(request.prompt)?.[1];
    const text = `${name} ${world.wrong.includes(name) ? 'failed' : 'done'}`;
    const usage = { input_tokens: 100, output_tokens: 10 };
    return { text, usage, model: world.model, ...world.reply?.(name, request) };
  });
  onTestFinished(api.close);

  const repo = project({
    'agent/system.md': 'Answer briefly.\n',
    'evals/passbar.yaml': config,
    'evals/cases/shop.json': tuned.map((id) => ({ id, prompt: `Say ${id}`, checks: [{ contains: 'done' }] })),
    ...Object.assign({}, ...(holdouts === 'none' ? [] : heldOut.map(holdoutFiles))),
    ...files,
  });
  const key = holdouts === 'sealed' ? await sealAll(repo) : '';
  const env = { ...api.env, PASSBAR_HOLDOUT_KEY: key };
  expect(await repo.cli(['baseline'], { env })).toMatchObject({ code: 0 });
  repo.commit('Start');
  return { repo, world, api, key, env };
}

/** The same, on GitHub, with `night()` to run the Action as the schedule does. */
export async function scheduledShop(options = {}) {
  const shop = await watchedShop(options);
  const hub = await startGitHub(shop.repo);
  const night = ({ inputs = {}, event = hub.schedule(), ...rest } = {}) =>
    runAction(hub, event, { inputs: { 'holdout-key': shop.key, ...inputs }, env: shop.api.env, ...rest });
  const history = () => JSON.parse(hub.file('passbar-history', 'evals/history.json'));
  return { ...shop, hub, night, history };
}

/** The names and contents of all files below a folder, git's own aside. */
export const everythingIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .map((entry) => [entry, join(entry.parentPath, entry.name)])
    .filter(([, path]) => !path.includes('/.git/'))
    .map(([entry, path]) => `${path}\n${entry.isFile() ? readFileSync(path, 'utf8') : ''}`)
    .join('\n');
