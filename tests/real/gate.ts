import { expect, onTestFinished, test } from 'vitest';
import { oneCase } from '../agents/coding/one-case.ts';
import { messagesApi } from '../support/messages-api.ts';
import { codes } from '../support/toy.ts';
import { pinnedPath } from './real-cli.ts';

const rule = 'Always finish the task.';

export const testGate = (clis) =>
  test.each(clis)(
    '$type: the gate passes a harmless edit of $rules, and blocks a harmful one',
    async ({ type, rules, settings }) => {
      const api = await messagesApi(({ body }) => (JSON.stringify(body).includes(rule) ? 'done' : 'I gave up.'));
      onTestFinished(api.close);
      const env = { ...pinnedPath, ...api.env };
      // Every attempt takes seconds, so there is one for each step. tests/full/real has the gate at its full size.
      const repo = oneCase(
        { type },
        { files: { ...settings?.({}), [rules]: `${rule}\n` }, config: { baseline_runs: 1, confirm: 0 } },
      );
      expect((await repo.cli(['baseline'], { env })).code).toBe(0);
      repo.commit();

      const harmless = await repo
        .write({ [rules]: `${rule}\nBe brief.\n` })
        .report(['check', '--base', 'main'], { env });
      expect(harmless).toMatchObject({ code: 0, report: { passed: 1, triggers: [rules] } });

      const harmful = await repo.write({ [rules]: 'Be brief.\n' }).report(['check'], { env });
      expect([harmful.code, codes(harmful.report)]).toEqual([1, ['flip task']]);
    },
  );
