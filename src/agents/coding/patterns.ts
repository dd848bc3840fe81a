// For a CLI whose permissions know a command only by its start.

/** `git`, `git*`, `git *` and `git:*` all give `git`. */
export const toCommandPrefix = (pattern: string): string => pattern.replace(/[: ]?\*$/, '');

/** Says what to do about a pattern for a tool that does not write, if the CLI cannot keep to it. */
export function refusePattern(pattern: string, isShell: boolean): string | undefined {
  if (!isShell) return 'Remove the pattern. Only the shell and the tools that write can have one.';
  if (toCommandPrefix(pattern).includes('*')) return 'Give only the start of a command, as in `Bash(git log*)`.';
  return undefined;
}
