import { expect } from 'vitest';
import { generateAgent } from './generated-agent.ts';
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

/** Records a generated noisy agent. A harmless change must then be green, and a harmful one red. */
export async function expectTrueVerdicts(seed) {
  const { repo, harmless, harmful, description } = generateAgent(seed);
  const recorded = await repo.cli(['baseline', '--note', 'The first one.', '--accept', 'all']);
  expect(recorded.code, `${description}\n${recorded.stdout}${recorded.stderr}`).toBe(0);
  repo.commit();
  for (const [change, wanted] of [
    [harmless, 0],
    [harmful, 1],
  ]) {
    repo.write(change);
    const { code, stdout } = await repo.cli(['check', '--base', 'main']);
    expect(code, `${description}\n${stdout}`).toBe(wanted);
    expect(repo.git('status', '--porcelain'), description).toMatch(/^ ?M agent\/settings.json\s*$/);
  }
}
