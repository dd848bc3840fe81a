import { execFileSync } from 'node:child_process';

/** Rebuilds dist/, so that a test of the bundle never sees older code than the source. .ci/run has just done that. */
export function setup() {
  if (process.env.PASSBAR_BUNDLE_IS_CURRENT) return;
  execFileSync('npm', ['run', '--silent', 'bundle'], { stdio: 'inherit' });
}
