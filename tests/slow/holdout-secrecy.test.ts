import { readdirSync } from 'node:fs';
import { generateX25519Identity } from 'age-encryption';
import { expect, test } from 'vitest';
import { createSealer } from '../../src/store/sealed.ts';
import { everythingIn, heldOut, holdoutFiles, marker, watchedShop } from '../flows/drift/watched-shop.ts';
import { project } from '../support/project.ts';

/** Runs a command, and proves that neither its output nor any file that it left holds the marker. */
async function quietly(repo, args, env = {}) {
  const result = await repo.cli(args, { env });
  const kept = ['.passbar', 'evals/baseline.json'].filter(repo.has);
  const files = kept.map((path) => (path === '.passbar' ? everythingIn(repo.path(path)) : repo.read(path)));
  const lines = [result.stdout, result.stderr, ...files, everythingIn(repo.home)].join('\n').split('\n');
  expect(lines.filter((line) => line.includes(marker))).toEqual([]);
  return result;
}

test.each(['plain', 'sealed'])(
  '%s hold-outs run only in drift and baseline, and only their counts come out',
  async (holdouts) => {
    const { repo, world, api, env } = await watchedShop({ holdouts });
    const asked = async (args) => {
      const before = api.requests.length;
      await quietly(repo, args, env);
      return api.requests.slice(before).some(({ prompt }) => prompt.includes(marker));
    };
    expect([await asked(['run']), await asked(['check']), await asked(['validate'])]).toEqual([false, false, false]);

    world.wrong = heldOut.slice(0, 1);
    const echoed = [{ status: 400, message: marker }, { tool_calls: [{ name: marker }] }, { model: marker }];
    world.reply = (name) => echoed[heldOut.indexOf(name) - 1];
    expect([await asked(['drift']), await asked(['view']), await asked(['baseline'])]).toEqual([true, false, true]);
  },
);

test('an error that stops the run does not quote a hold-out', async () => {
  const { repo, world, env } = await watchedShop({ holdouts: 'plain' });
  world.reply = (name) => heldOut.includes(name) && { status: 401, message: `Refused: ${name}` };
  expect((await quietly(repo, ['drift'], env)).code).toBe(3);
});

test.each([
  { type: 'module', module: 'agent.mjs' },
  { type: 'command', command: ['node', 'command.mjs'] },
])('what a $type agent or a verifier prints or throws for a hold-out is dropped', async (agent) => {
  const blurt = `const blurt = (text) => { console.log(text); console.error(text); if (text.includes('throw')) throw new Error(text); };`;
  const repo = project({
    'agent.mjs': `${blurt} export default ({ prompt }) => { blurt(prompt); return prompt; };`,
    'command.mjs': `${blurt} let prompt = ''; for await (const part of process.stdin) prompt += part; blurt(prompt);`,
    'verify.mjs': `${blurt} export default ({ answer }) => { blurt(answer); return { pass: false, note: answer }; };`,
    'evals/passbar.yaml': { agents: { agent }, runs: 1, confirm: 0 },
    'evals/cases/a.json': { id: 'a', prompt: 'hello', verify: 'verify.mjs' },
    'evals/holdouts/all.json': ['say', 'throw'].map((verb) => ({
      id: verb + marker,
      prompt: verb + marker,
      verify: 'verify.mjs',
    })),
  });
  expect((await quietly(repo, ['drift'])).stdout).toMatch(/Hold-outs +0 of 2 passing/);
});

test.each([
  ['bad YAML', `${marker}.yaml`, `id: ${marker}\nprompt: [${marker}`],
  ['bad JSON', `${marker}.json`, `{"id": ${marker}}`],
  ['an unknown key', 'x.yaml', `id: x\nprompt: p\nexpected: e\n${marker}: 1`],
  ['a missing fixture', 'x.yaml', `id: x\ninput_diff: evals/fixtures/${marker}.diff\nexpected: e`],
  ['a format that is not read', `${marker}.xlsx`, 'x'],
])('a plain hold-out with %s is exit 2, with the details withheld', async (_, name, text) => {
  const repo = project({
    'evals/passbar.yaml': { agents: { agent: { type: 'command', command: ['cat'] } } },
    'evals/cases/a.json': { id: 'a', prompt: 'hello', expected: 'hello' },
    [`evals/holdouts/${name}`]: text,
  });
  for (const command of ['drift', 'validate']) expect((await quietly(repo, [command])).code).toBe(2);
});

test('a missing, wrong or mangled key is an alert, and the tuned cases are still measured', async () => {
  const { repo, env, key } = await watchedShop({ holdouts: 'sealed' });
  const keys = {
    'no hold-out key': '',
    'not the one': await generateX25519Identity(),
    'not an age secret key': key.slice(3),
  };
  for (const [cause, PASSBAR_HOLDOUT_KEY] of Object.entries(keys)) {
    const { code, report } = await repo.report(['drift'], { env: { ...env, PASSBAR_HOLDOUT_KEY } });
    expect({ code, passed: report.passed }).toEqual({ code: 3, passed: 6 });
    expect(report.reasons).toMatchObject([{ code: 'holdouts_unopened', message: expect.stringContaining(cause) }]);
  }
});

test('a sealed file that is damaged, holds a bad case or names a path outside is an alert that quotes nothing', async () => {
  const { repo, env } = await watchedShop({ holdouts: 'sealed' });
  const encrypt = await createSealer(repo.dir, 'evals');
  const sound = { id: marker, prompt: marker, expected: marker };
  repo.write({
    'evals/holdouts/1.age': `not age ${marker}`,
    'evals/holdouts/2.age': await encrypt(marker),
    'evals/holdouts/3.age': await encrypt({ format: 1, case: { ...sound, agent: marker }, files: {} }),
    'evals/holdouts/4.age': await encrypt({ format: 1, case: sound, files: { [`../../${marker}`]: { text: '' } } }),
  });
  const { code, stdout } = await quietly(repo, ['drift'], env);
  expect(code).toBe(3);
  expect(stdout).toContain('4 of 8 sealed hold-outs could not be opened');
});

test('with no key, adding a hold-out needs no new baseline and removing one shows', async () => {
  const { repo, api } = await watchedShop({ holdouts: 'sealed' });
  const [first] = readdirSync(repo.path('evals/holdouts'));
  const check = () => repo.report(['check', '--base', 'HEAD'], { env: api.env });
  await repo.write(holdoutFiles('another')).cli(['holdout', 'seal']);
  expect((await check()).code).toBe(0);

  repo.write({ [`evals/holdouts/${first}`]: null });
  expect((await check()).report.reasons).toMatchObject([{ code: 'weakening', subject: 'hold-outs' }]);
});
