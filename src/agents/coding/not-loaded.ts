import type { WireCall } from '../../models/gateway/calls.ts';
import { HarnessReader } from './components/reader.ts';

// Signs, the same for several CLIs, that a part of the harness did not load.

/**
 * Reads the files of instructions that a CLI must send, before the agent can edit them. The function that it returns
 * names those of which a turn's requests contain no sentence.
 */
export function expectInstructions(workspace: string, files: string[]): (calls: WireCall[]) => string[] {
  const reader = new HarnessReader(workspace);
  const expected = files.filter(reader.isFile).flatMap((file) => {
    const body = reader.readText(file).replace(/^---\n.*?\n---|<!--.*?-->|@\S+/gs, '\n');
    const sentences = body.match(/\w[\w ,.-]{8,}\w/g);
    return sentences ? { file, sentences } : [];
  });
  return (calls) => {
    const sent = calls.flatMap(({ request }) => (request ? [request.system, request.messages[0]] : []));
    const text = JSON.stringify(sent);
    return expected
      .filter(({ sentences }) => sent.length > 0 && !sentences.some((sentence) => text.includes(sentence)))
      .map(({ file }) => `The model was not sent ${file}.`);
  };
}

const missingScript = /Cannot find module|: (can't open file|cannot open|Can't open) /;
const brokenCode = /^(\w+ )?(Syntax|Indentation|Tab|ModuleNotFound|Import)Error\b|: syntax error|Cannot find package/im;

/**
 * Returns the line in which a shell, Node or Python says that it cannot run a hook's script. `folders` are those of the
 * harness. A script elsewhere may belong to the user's machine, but it counts too if the exit code is 2. Python and `sh`
 * give that code for a missing script, and the CLI takes it for a block.
 */
export function findBrokenScript(exitCode: number, stderr: string, folders: string[]): string | undefined {
  const isOwn = (text: string) => folders.some((folder) => text.includes(folder));
  const isMissing = (line: string) =>
    isOwn(line)
      ? exitCode === 126 || exitCode === 127 || missingScript.test(line)
      : exitCode === 2 && /^(\S*\/)?(sh|dash|python[\d.]*): /.test(line) && missingScript.test(line);
  // A hook that blocks may quote a linter's syntax error, so with code 2 the line itself must name the script.
  const isBroken = (line: string) => brokenCode.test(line) && isOwn(exitCode === 2 ? line : stderr);
  return stderr.split('\n').find((line) => isMissing(line) || isBroken(line));
}
