import { connect } from '../../src/github/client.ts';
import { startGitHub, tokenOf } from '../support/github.ts';
import { project } from '../support/project.ts';

/** A repository with one commit and one pull request, and a client for it. */
export async function connected({ login = 'github-actions[bot]', timeoutMs = 30_000 } = {}) {
  const repo = project({ 'README.md': 'A shop.' });
  repo.commit();
  const hub = await startGitHub(repo);
  const github = connect({
    token: tokenOf(login),
    repo: { owner: 'acme', repo: 'shop' },
    redact: (text) => text.replaceAll('a-secret', '[redacted]'),
    baseUrl: hub.url,
    timeoutMs,
    secondMs: 1,
  });
  return { repo, hub, github, pull: await hub.openPull('topic') };
}
