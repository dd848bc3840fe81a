import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runAction } from '../support/action.ts';
import { startGitHub } from '../support/github.ts';
import { project, repoRoot } from '../support/project.ts';

test("this repository's scripted gate blocks the weak prompt and names its file", async () => {
  const repo = project();
  cpSync(join(repoRoot, 'evals'), repo.path('evals'), { recursive: true });
  repo.commit();
  const hub = await startGitHub(repo);
  const prompt = 'evals/harness/orders/system.md';
  repo.git('checkout', '-q', '-b', 'topic');
  repo.write({ [prompt]: repo.read('evals/harness/orders/weak.md') }).commit();
  hub.push();
  const number = await hub.openPull('topic');

  const result = await runAction(hub, hub.pullRequest(number), { inputs: { scripted: true } });

  expect(result).toMatchObject({ code: 1, outputs: { verdict: 'fail', passed: '3', total: '5' } });
  expect(result.annotations).toContainEqual(expect.objectContaining({ name: 'error', file: prompt }));
  expect((await hub.comments(number))[0].body).toMatch(new RegExp(`[Ss]cripted[^]*broken by .?${prompt}`));
});
