import type { Environment } from '../../core/environment.ts';
import type { Session } from '../../core/session.ts';

// Most clients refuse to start with no key, so a replay gives them a dummy wherever the recorded run had one.

const modelKey = /^(ANTHROPIC|CLAUDE|OPENAI|CODEX|GEMINI|GOOGLE|COPILOT)_/;

/** A fork or Dependabot gets none of the secrets, and such a variable is then empty. */
export const lacksModelKey = (env: Environment, keys: string[]): boolean =>
  !keys.some((name) => modelKey.test(name) && env[name]?.trim());

/** Where there is a model key, any other key is missing for a reason that the agent should see. */
export function toReplaySession(session: Session, keys: string[]): Session {
  const { env } = session;
  const missing = keys.filter((name) => !env[name]?.trim() && (modelKey.test(name) || lacksModelKey(env, keys)));
  return {
    ...session,
    env: { ...env, ...Object.fromEntries(missing.map((name) => [name, 'replay-needs-no-key'])) },
    // An agent that is refused a request prints errors that mean nothing.
    log: { note() {}, progress() {} },
    replaying: true,
  };
}
