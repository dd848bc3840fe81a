import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cleanEnv, tempDir } from '../../support/project.ts';

/** Writes a shell script under a program's name, and returns a PATH that finds it first. */
export function pathWith(program, script) {
  const folder = tempDir();
  writeFileSync(join(folder, program), `#!/usr/bin/env bash\n${script}\n`, { mode: 0o755 });
  return `${folder}:${cleanEnv().PATH}`;
}

/** The environment for a CLI that runs `script` for an attempt, and gives its version and settings when asked. */
export const fakeCli = ({ program, version }, script) => ({
  PATH: pathWith(
    program,
    `case $1 in --version) echo 'The CLI ${version}.';; debug) echo '{}';; *) ${script}\n;; esac`,
  ),
  ANTHROPIC_API_KEY: 'dummy-key-for-a-fake-cli',
});

/** A command with which a fake Claude Code gives what `command` prints as its answer. */
export const answering = (command) =>
  `{ ${command}; } 2>&1 | node -p 'JSON.stringify({ type: "result", subtype: "success", result: String(fs.readFileSync(0)) })'`;
