import { execFileSync } from 'node:child_process';

/** Rebuilds dist/, so that a test of the bundle never sees older code than the source. */
export function setup() {
  execFileSync('npm', ['run', '--silent', 'bundle'], { stdio: 'inherit' });
}
