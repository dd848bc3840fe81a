import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isFile } from '../system/files/read.ts';

export const isInstructions = (file: string): boolean =>
  /(^|\/)((CLAUDE|AGENTS|GEMINI)(\.local|\.override)?|([^/]+\.|copilot-)instructions)\.md$|(^|\/)\.claude\/rules\//.test(
    file,
  );

/**
 * What a file is to the CLI, which decides how it is searched. It reads `instructions` and `settings` by itself, and
 * runs a `script`. The model is told of a `guide` or a `file`.
 */
type Role = 'instructions' | 'settings' | 'script' | 'component' | 'guide' | 'file';

const imports = /(?:^|\s)@([\p{L}\p{N}_./-]*[\p{L}\p{N}_])|\{file:([^}]+)\}/gu;

/** A path with an extension, which may follow a variable. In a link or between backticks, it may have spaces. */
const paths = [
  /(?<![\p{L}\p{N}_./:@$-])(?:\$\{?\w+\}?\\?"?\/|\/)?([\p{L}\p{N}_./-]*[\p{L}\p{N}_]\.[a-z]\w*)/giu,
  /\]\(<?([^<>()#\n]+)|`([^`\n]+\.\w+)`/g,
];

/** A hook's script needs no extension. */
const programs = /(?:_DIR\}?\\?"?|["\s]\.)\/([\w./-]+)/g;

const isGuide = (path: string) => /\.(mdx?|mdc|txt|rst)$/.test(path);

/** Instructions ask for an entry in these, and nearly every change edits them. */
const isLog = (path: string) => /(^|\/)(CHANGELOG|CHANGES|HISTORY|NEWS)\.\w+$/i.test(path);

const findNames = (text: string, ...patterns: RegExp[]): string[] =>
  patterns.flatMap((pattern) =>
    [...text.matchAll(pattern)].map((match) => (match[1] ?? match[2] ?? '').replaceAll('%20', ' ')),
  );

const isScript = (path: string) => /(\.([cm]?[jt]s|py|rb|sh|bash)|(^|\/)[^./]+)$/.test(path);

const toLoadedRole = (name: string): Role => (isGuide(name) ? 'instructions' : isScript(name) ? 'script' : 'file');

function listNamed(text: string, role: Role): [name: string, Role][] {
  const as = (getRole: (name: string) => Role, names: string[]) =>
    names.map((name): [string, Role] => [name, getRole(name)]);
  if (role === 'script')
    return as(
      (name) => (isScript(name) ? 'script' : 'file'),
      findNames(text, ...paths).filter((name) => !isLog(name)),
    );
  // A rule such as `Edit(src/app.js)` loads nothing.
  if (role === 'settings')
    return as(toLoadedRole, findNames(text.replace(/"\w+\(.*?\)"/g, ''), imports, ...paths, programs));
  // A skill or a command that mentions a file usually means one of the workspace, and not of this project.
  if (role === 'component') return as(toLoadedRole, findNames(text, imports, /_PROJECT_DIR\}?"?\/([\w./-]+)/g));
  const mentioned = findNames(text, ...paths).filter(
    (name) => !isLog(name) && (isGuide(name) || (role === 'instructions' && name.includes('/'))),
  );
  return [
    ...as(toLoadedRole, role === 'instructions' ? findNames(text, imports) : []),
    ...as((name) => (isGuide(name) && !/^(\.\/)?README\./.test(name) ? 'guide' : 'file'), mentioned),
  ];
}

function findOwnRole(file: string): Role {
  if (isInstructions(file)) return 'instructions';
  if (file.endsWith('.md')) return 'component';
  if (/\.(jsonc?|toml)$/.test(file)) return 'settings';
  return /(^|\/)hooks\//.test(file) ? 'script' : 'file';
}

/** A file that is reached in several ways has the first of these roles. */
const ranks: Role[] = ['instructions', 'script', 'guide', 'file'];

/**
 * Finds the paths that a coding CLI's harness names, at any depth, and does not contain. It also finds paths with no
 * file, because a change may have deleted it.
 */
export function findReferences(root: string, harness: string[]): Map<string, Role> {
  const own = new Set(harness);
  const found = new Map<string, Role>();
  const queue = harness.map((file): [string, Role] => [file, findOwnRole(file)]);
  function add(path: string, role: Role): void {
    const known = found.get(path);
    if (own.has(path) || path.includes('\0') || (known && ranks.indexOf(known) <= ranks.indexOf(role))) return;
    found.set(path, role);
    queue.push([path, role]);
  }
  for (const [file, role] of queue) {
    if (role === 'file' || file.startsWith('../') || !isFile(join(root, file))) continue;
    for (const [name, as] of listNamed(readFileSync(join(root, file), 'utf8'), role)) {
      add(posix.join(posix.dirname(file), name), as);
      // A script's helpers lie beside it. A path from the root is more likely something that it works on.
      add(posix.join('.', name), role === 'script' ? 'file' : as);
    }
  }
  return found;
}
