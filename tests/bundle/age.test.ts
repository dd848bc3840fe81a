import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sealedIn, suite } from '../flows/drift/holdout-project.ts';
import { holdoutFiles, marker } from '../flows/drift/watched-shop.ts';
import { tempDir } from '../support/project.ts';

const age = (program, args, input = '') => execFileSync(program, args, { input, stdio: 'pipe' });

test('the age program opens a sealed file with our key', async () => {
  const repo = suite(holdoutFiles(marker));
  const keyFile = join(tempDir(), 'key.txt');
  expect((await repo.cli(['holdout', 'keygen', '--key-file', keyFile])).stdout).toBe('');
  expect(statSync(keyFile).mode & 0o777).toBe(0o600);
  await repo.cli(['holdout', 'seal']);
  expect(JSON.parse(age('age', ['-d', '-i', keyFile, repo.path(sealedIn(repo)[0])]))).toMatchObject({
    format: 1,
    case: { id: marker },
    files: { [`evals/fixtures/${marker}/change.diff`]: { text: `+${marker}\n` } },
  });
});

test("age's own keys and files work too", async () => {
  const keyFile = join(tempDir(), 'key.txt');
  age('age-keygen', ['-o', keyFile]);
  const repo = suite({ ...holdoutFiles(marker), 'evals/holdouts/public-key.txt': age('age-keygen', ['-y', keyFile]) });
  await repo.cli(['holdout', 'seal']);
  const parcel = JSON.stringify({ format: 1, case: { id: 'by-hand', prompt: 'Hi', expected: 'ok' }, files: {} });
  repo.write({ 'evals/holdouts/x.age': age('age', ['-R', repo.path('evals/holdouts/public-key.txt')], parcel) });
  const listed = await repo.cli(['holdout', 'list', '--key-file', keyFile]);
  expect(listed).toMatchObject({ code: 0, stdout: expect.stringContaining('2 hold-outs, 2 sealed.') });
});
