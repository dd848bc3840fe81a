import { execFileSync } from 'node:child_process';
import { cleanEnv } from './machine.ts';

export const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

/** These spare git work that no test needs: sample hooks, flushing to disk and housekeeping. */
const quickSettings = {
  GIT_TEMPLATE_DIR: '',
  GIT_CONFIG_PARAMETERS: ['core.fsync=none', 'maintenance.auto=false'].map(quoted).join(' '),
};

/**
 * Runs git commands until one fails, and returns what they print. Several commands share one shell, because starting a
 * process from a test costs more than most of them take.
 */
export function runGit(cwd, home, commands) {
  const script = () => commands.map((args) => `git ${args.map(quoted).join(' ')}`).join(' && ');
  const [program, args] = commands.length === 1 ? ['git', commands[0]] : ['sh', ['-c', script()]];
  const env = { ...cleanEnv(home), ...quickSettings };
  return execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trim();
}
