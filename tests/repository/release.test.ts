import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { project, repoRoot } from '../support/project.ts';

const workflow = parse(readFileSync(join(repoRoot, '.github/workflows/release.yml'), 'utf8'));

/** Runs the release step with a `gh` that lists the given tags and prints any other call. */
function release(tag, tags) {
  const bin = project({
    gh: '#!/bin/sh\ncase "$*" in *matching-refs*) printf "%s\\n" $TAGS ;; *) echo "gh $*" ;; esac\n',
  });
  chmodSync(bin.path('gh'), 0o755);
  const env = {
    PATH: `${bin.dir}:${process.env.PATH}`,
    TAG: tag,
    TAGS: tags,
    GITHUB_REPOSITORY: 'o/r',
    GITHUB_SHA: 'abc',
  };
  return execFileSync('bash', ['--norc', '-e', '-c', workflow.jobs['major-tag'].steps[0].run], {
    env,
    encoding: 'utf8',
  }).trim();
}

test.each([
  ['v0.1.0', 'v0.1.0', 'gh api repos/o/r/git/refs -f ref=refs/tags/v0 -f sha=abc'],
  [
    'v1.10.0',
    'v1 v1.9.0 v1.10.0 v1.11.0-rc.1 v10.0.0',
    'gh api --method PATCH repos/o/r/git/refs/tags/v1 -f sha=abc -F force=true',
  ],
  ['v1.9.1', 'v1 v1.9.1 v1.10.0', 'v1 stays where it is, since v1.10.0 is newer than v1.9.1.'],
])('releasing %s among the tags %s', (tag, tags, outcome) => {
  expect(release(tag, tags)).toBe(outcome);
});
