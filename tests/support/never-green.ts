import { expect } from 'vitest';
import { generateProject } from './generated-project.ts';

/** Records a generated project while it works, and then checks a harmless change and one that breaks its agent. */
export async function expectNeverGreen(seed) {
  const { repo, root, change, description } = generateProject(seed);
  const recorded = await repo.cli(['baseline', '-C', root]);
  expect(recorded.code, `${description}\n${recorded.stdout}${recorded.stderr}`).toBe(0);
  expect(repo.json(`${root}/evals/baseline.json`).overall, description).toBe('1/1');
  repo.commit();
  const check = () => repo.report(['check', '--base', 'main', '--reuse', '-C', root]);

  repo.write({ 'notes/unused.mjs': '' });
  expect((await check()).report, description).toMatchObject({ verdict: 'pass', total: 0 });

  repo.write(change);
  const { code, report } = await check();
  expect(report, description).toMatchObject({ total: 1, passed: 0, reused: 0 });
  expect([1, 3], description).toContain(code);
}
