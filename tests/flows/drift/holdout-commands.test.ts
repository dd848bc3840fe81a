import { chmodSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sealedIn, suite } from './holdout-project.ts';
import { everythingIn, holdoutFiles, marker, sealAll } from './watched-shop.ts';

const withKey = (key) => ({ env: { PASSBAR_HOLDOUT_KEY: key } });

test('sealing leaves nothing of a case readable, and promoting brings all of it back', async () => {
  const picture = Buffer.from([0x89, 0, 0xff, 13, 10]);
  const repo = suite({
    [`evals/holdouts/${marker}.yaml`]: `id: 007\nprompt: ${marker}\ninput_diff: evals/fixtures/shared.diff\nworkspace: evals/fixtures/${marker}\nchecks: [{ equals: 1280.00 }]\n`,
    [`evals/fixtures/${marker}/run.sh`]: `echo ${marker}\r\n`,
    [`evals/fixtures/${marker}/img/a.png`]: picture,
  });
  chmodSync(repo.path(`evals/fixtures/${marker}/run.sh`), 0o755);
  symlinkSync('run.sh', repo.path(`evals/fixtures/${marker}/link`));
  const key = await sealAll(repo);
  expect(everythingIn(repo.dir)).not.toContain(marker);
  expect(everythingIn(repo.dir)).not.toContain(key);
  expect(repo.has('evals/fixtures/shared.diff')).toBe(true);

  const [name] = /holdout-\w+/.exec((await repo.cli(['holdout', 'list'])).stdout);
  expect(sealedIn(repo)).toEqual([`evals/holdouts/${name}.age`]);
  expect(await repo.cli(['holdout', 'promote', name])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no hold-out key'),
  });
  expect(await repo.cli(['holdout', 'promote', name], withKey(key))).toMatchObject({ code: 0 });

  expect(sealedIn(repo)).toEqual([]);
  expect(repo.read('evals/cases/007.yaml')).toMatch(/id: '007'[\s\S]*equals: '1280\.00'/);
  expect(repo.read(`evals/fixtures/${marker}/link`)).toBe(`echo ${marker}\r\n`);
  expect(statSync(repo.path(`evals/fixtures/${marker}/run.sh`)).mode & 0o100).toBeTruthy();
  expect(statSync(repo.path(`evals/fixtures/${marker}/img/a.png`)).size).toBe(picture.length);
  expect(everythingIn(repo.home)).toBe('');
});

test('a checkout with CRLF has the same names, and opens', async () => {
  const repo = suite(holdoutFiles(marker));
  const key = await sealAll(repo);
  const before = await repo.cli(['holdout', 'list']);
  const [file] = sealedIn(repo);
  repo.write({ [file]: repo.read(file).replaceAll('\n', '\r\n') });
  expect(await repo.cli(['holdout', 'list'], withKey(`# a comment\r\n${key}\r\n`))).toEqual(before);
});

test('nothing is deleted unless every case is sealed, and problems are shown only when asked for', async () => {
  const repo = suite({ ...holdoutFiles('sound'), [`evals/holdouts/${marker}.yaml`]: `id: ${marker}\n${marker}: 1\n` });
  expect((await repo.cli(['holdout', 'seal'])).stderr).toContain('passbar holdout keygen');
  await repo.cli(['holdout', 'keygen']);
  const before = everythingIn(repo.dir);
  const refused = await repo.cli(['holdout', 'seal']);
  expect(refused.code).toBe(2);
  expect(refused.stdout + refused.stderr).not.toContain(marker);
  expect((await repo.cli(['holdout', 'seal', '--reveal'])).stderr).toContain(`${marker}.yaml:2`);
  expect((await repo.cli(['holdout', 'keygen'])).code).toBe(2);
  expect(everythingIn(repo.dir)).toBe(before);
});

test("sealing a named file deletes none of the project's own files, and promoting overwrites none", async () => {
  const repo = suite({
    'draft.json': { id: 'x', input_diff: 'evals/fixtures/x.diff', prompt: { file: 'src/app.ts' }, expected: 'ok' },
    'evals/fixtures/x.diff': '+x\n',
    'src/app.ts': 'export {};\n',
  });
  const key = (await repo.cli(['holdout', 'keygen'])).stdout;
  expect((await repo.cli(['holdout', 'seal', 'draft.json'])).stdout).toContain('Still readable');
  expect(['draft.json', 'evals/fixtures/x.diff', 'src/app.ts'].map(repo.has)).toEqual([false, false, true]);

  const before = everythingIn(repo.write({ 'src/app.ts': 'changed' }).dir);
  expect(await repo.cli(['holdout', 'promote', 'x'], withKey(key))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('src/app.ts'),
  });
  expect(everythingIn(repo.dir)).toBe(before);
});

test('a plain hold-out is promoted with no key', async () => {
  const repo = suite(holdoutFiles('plain'));
  expect(await repo.cli(['holdout', 'promote', 'plain'])).toMatchObject({ code: 0 });
  expect(['evals/holdouts/plain.json', 'evals/cases/plain.json'].map(repo.has)).toEqual([false, true]);
});
