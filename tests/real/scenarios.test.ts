// To renew the recordings: bash tests/real/run env RECORD=1 vitest run tests/real/scenarios.test.ts
import { expect, test } from 'vitest';
import { leftBehind } from '../clis/one-case.ts';
import { recorder } from '../clis/recording.ts';
import { scenarios } from '../clis/scenarios.ts';
import { runWith } from './real-cli.ts';

test.each(scenarios)('$name', async ({ cli, name, project, replies, result }) => {
  const recording = process.env.RECORD && recorder(cli, name);
  const repo = project(recording && { sandbox: 'off' });
  const ended = await runWith(repo, replies, recording && { PATH: recording.PATH });
  if (recording) recording.save();
  expect(ended).toMatchObject(result);
  expect(leftBehind(repo)).toEqual([]);
});
