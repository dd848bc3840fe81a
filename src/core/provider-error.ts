/**
 * A module throws this when its model's provider failed. The attempt is then the API's error and not the agent's.
 * passbar looks only at `name`, so a project that does not install passbar can throw its own error with this name.
 */
export class ProviderError extends Error {
  override readonly name = 'ProviderError';
}

/** A command exits with this code when its model's provider failed. It is EX_TEMPFAIL in sysexits.h. */
export const providerExitCode = 75;
