import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { downloadArtifact, listArtifacts, uploadArtifact } from '../../src/github/artifacts.ts';
import { runtimeToken } from '../support/github-actions.ts';
import { tempDir } from '../support/project.ts';
import { connected } from './connected.ts';

afterEach(() => void vi.unstubAllEnvs());

async function inRun() {
  const { hub, github } = await connected();
  hub.startRun(1, hub.schedule());
  const env = { GITHUB_SERVER_URL: hub.site, ACTIONS_RESULTS_URL: hub.url, ACTIONS_RUNTIME_TOKEN: runtimeToken(1) };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const file = join(tempDir(), 'data.json');
  const upload = (content) => {
    writeFileSync(file, content);
    return uploadArtifact(file);
  };
  return { hub, github, file, upload };
}

test('a file comes back byte for byte, and a second upload in the same run replaces it', async () => {
  const { hub, github, file, upload } = await inRun();
  const bytes = Buffer.from([0, 255, 31, 139, 10]);
  await upload('first');
  const id = await upload(bytes);

  const listed = await listArtifacts(github, 'data.json', 0);
  expect(listed).toMatchObject([{ id, bytes: 5, runId: 1, branch: 'main', commit: hub.head('main') }]);
  await downloadArtifact(github, listed[0], `${file}.copy`);
  expect(readFileSync(`${file}.copy`)).toEqual(bytes);

  hub.fault({ on: /^GET \/blob/, drop: 'cut' });
  await expect(downloadArtifact(github, listed[0], file)).rejects.toThrow();
  hub.deny('actions: read');
  await expect(listArtifacts(github, 'data.json', 0)).rejects.toThrow('lacks `actions: read`');
  hub.fillStorage();
  await expect(upload('more')).rejects.toThrow('quota');
});

test("a list has all pages, but nothing of a fork's run, nothing expired and nothing too old", async () => {
  const { hub, github } = await inRun();
  const fork = { head: { ref: 'main', sha: hub.head('main'), repo: { full_name: 'contributor/shop' } } };
  hub.startRun(2, { name: 'pull_request', payload: { pull_request: fork } });
  hub.addArtifact(1, 'data.json', 'old', { created_at: '2020-01-01T00:00:00Z' });
  const wanted = Array.from({ length: 120 }, () => hub.addArtifact(1, 'data.json', 'new').id);
  hub.addArtifact(1, 'data.json', 'gone', { expired: true });
  hub.addArtifact(1, 'other.json', 'other');
  hub.addArtifact(2, 'data.json', 'planted');

  const listed = await listArtifacts(github, 'data.json', Date.parse('2021-01-01'));
  expect(listed.map(({ id }) => id)).toEqual(wanted.reverse());
});
