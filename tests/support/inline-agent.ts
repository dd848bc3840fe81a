import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { sendWithHistory } from '../../src/agents/chat-history.ts';
import { readReportedTranscript } from '../../src/agents/reported-transcript.ts';
import { listCauses, toModuleError } from '../../src/system/host/provider-failure.ts';

const mark = '// The fast tests run this module in their own process.\n';

/**
 * Marks the source of a module agent as safe to run in the test's process, which saves a Node start for each command.
 * It must not print, exit, block or import the project's other files, and it gets no workspace and no script.
 */
export const inlineAgent = (source) => mark + source;

const importWithNode = createRequire(import.meta.url)('./import-with-node.cjs');
let imports = 0;

/** The session's `createAgent`. It leaves every agent but a marked module to passbar. */
export function createInlineAgent({ type, module: file }, { root, prices }) {
  const path = type === 'module' && join(root, file);
  if (!path || !existsSync(path) || !readFileSync(path, 'utf8').startsWith(mark)) return undefined;
  const url = `${pathToFileURL(path)}?${imports++}`;

  async function ask({ caseId, attempt, signal, simulating }, turn) {
    signal.throwIfAborted();
    const answering = importWithNode(url)
      .then((module) => module.default({ ...turn, caseId, attempt, signal, goal: simulating?.goal }))
      .catch((error) => Promise.reject(toModuleError(file, String(error), listCauses(error))));
    const reported = await Promise.race([answering, once(signal, 'abort')]);
    signal.throwIfAborted();
    return readReportedTranscript(reported, turn.prompt, prices);
  }

  const close = async () => {};
  return { start: async (attempt) => ({ send: sendWithHistory(attempt, (turn) => ask(attempt, turn)), close }), close };
}
