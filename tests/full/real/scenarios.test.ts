// To renew the recordings: bash tests/real/run env RECORD=1 vitest run tests/full/real/scenarios.test.ts
import { expect, test } from 'vitest';
import { leftBehind } from '../../agents/coding/one-case.ts';
import { recorder } from '../../agents/coding/recording.ts';
import { scenarios } from '../../agents/coding/scenarios.ts';
import { runWith } from '../../real/real-cli.ts';

test.each(scenarios)('$name', async ({ cli, name, project, replies, result, needsGateway }) => {
  const recording = process.env.RECORD && !needsGateway && recorder(cli, name);
  const repo = project(recording && { sandbox: 'off' });
  const ended = await runWith(repo, replies, recording && { PATH: recording.PATH });
  if (recording) recording.save();
  expect(ended).toMatchObject(result);
  expect(leftBehind(repo)).toEqual([]);
});
