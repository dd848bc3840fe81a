import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isFile } from '../system/files/read.ts';

export const isInstructions = (file: string): boolean =>
  /(^|\/)(CLAUDE(\.local)?|AGENTS)\.md$|(^|\/)\.claude\/rules\//.test(file);

/** The CLI itself reads or runs these. */
const imports = [
  /(?:^|\s)@([\w./-]*\w)/g, // An import in CLAUDE.md
  /CLAUDE_PROJECT_DIR\}?\\?"?\/([\w./-]+)/g, // A hook's script
  /\{file:([^}]+)\}/g, // OpenCode's substitution
];

const mentions = [
  /"([\w./-]+\.(?:md|txt|[cm]?[jt]s|py|sh))"/g, // A path in JSON, such as an MCP server's
  /\]\(([\w./-]+\.(?:mdx?|txt|rst))[#)]/g, // A link to a guide
  /(?<![\w./:-])([\w.-]*\/[\w./-]+\.(?:mdx?|txt|rst))\b/g, // A guide's path in a sentence
];

/**
 * Lists the paths that a coding CLI's harness names, at any depth, and does not contain. It also lists paths with no
 * file, because a change may have deleted it.
 */
export function findReferences(root: string, harness: string[]): string[] {
  // A skill or a command that mentions a file usually means one of the workspace, and not of this project.
  const components = new Set(harness.filter((file) => file.endsWith('.md') && !isInstructions(file)));
  const reached = new Set(harness);
  const own = reached.size;
  for (const file of reached) {
    if (!/\.(md|jsonc?)$/.test(file) || file.startsWith('../') || !isFile(join(root, file))) continue;
    const text = readFileSync(join(root, file), 'utf8');
    for (const pattern of components.has(file) ? imports : [...imports, ...mentions]) {
      for (const [, name = ''] of text.matchAll(pattern)) {
        reached.add(posix.join(posix.dirname(file), name)).add(posix.join('.', name));
      }
    }
  }
  return [...reached].slice(own);
}
