import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { parse } from 'yaml';
import type { Component, HarnessComponents } from '../../../core/components.ts';
import { errorMessage } from '../../../core/errors.ts';
import { isWithin } from '../../../system/files/paths.ts';
import { isFile, isFolder } from '../../../system/files/read.ts';
import { toMapping } from '../../../text/values.ts';

export const toStrings = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');

/** A settings file may be a program, such as a plugin that hooks into a CLI. */
export const isScript = (file: string): boolean => /\.[jt]s$/.test(file);

const frontMatterBlock = /^---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|$)/s;

export function splitFrontMatter(text: string): { block: string; source: string } {
  const [block = '', source = ''] = frontMatterBlock.exec(text.replaceAll('\r\n', '\n')) ?? [];
  return { block, source };
}

/** The CLIs accept what is not quite YAML, such as tabs, or a colon in a description that has no quotes. */
function parseFrontMatter(text: string): Record<string, unknown> | undefined {
  const quoted = text
    .replaceAll('\t', '  ')
    .replace(/^([\w-]+): +([^|>\s].*)$/gm, (line, key, value) =>
      /[{}[\]*&#!|>%@`]|: /.test(value) ? `${key}: ${JSON.stringify(value)}` : line,
    );
  for (const source of [text, quoted]) {
    try {
      return toMapping(parse(source, { uniqueKeys: false, logLevel: 'error' }));
    } catch {}
  }
  return undefined;
}

const removeComments = (json: string) =>
  json
    .replace(/("(?:\\.|[^"\\])*")|\/\/.*|\/\*[\s\S]*?\*\//g, '$1')
    .replace(/("(?:\\.|[^"\\])*")|,(?=\s*[}\]])/g, '$1');

export type FileFilter = (path: string) => boolean;

interface SkillRules {
  /** The CLI's name, and the start of the paths that only it reads. */
  cli: string;
  own: string;
  /** Keys of the front matter. */
  needs?: string[];
  /** How many folders deep it looks. */
  depth?: number;
}

/** Reads a harness's files as a CLI finds them, through links too, and collects what they define in `found`. */
export class HarnessReader {
  readonly found: HarnessComponents = {
    components: [],
    plugins: [],
    mcpServers: [],
    settings: [],
    errors: [],
    skipped: [],
  };
  readonly #root: string;
  readonly #includes: FileFilter;

  constructor(root: string, includes: FileFilter = () => true) {
    this.#includes = includes;
    this.#root = realpathSync.native(root);
  }

  /** A pull request writes the manifests, so their paths must not lead out of the project. */
  #isInside = (path: string) => isWithin(this.#root, realpathSync.native(join(this.#root, path)));
  isFile = (path: string): boolean => isFile(join(this.#root, path)) && this.#includes(path) && this.#isInside(path);
  isFolder = (path: string): boolean => isFolder(join(this.#root, path)) && this.#isInside(path);

  listFolder(folder: string): string[] {
    const names = this.isFolder(folder) ? readdirSync(join(this.#root, folder)).sort() : [];
    return names
      .filter((name) => !/^(\.git|\.passbar|node_modules)$/.test(name))
      .map((name) => posix.join(folder, name));
  }

  listFiles(path: string, above: string[] = []): string[] {
    if (!this.isFolder(path)) return this.isFile(path) ? [path] : [];
    const real = realpathSync.native(join(this.#root, path));
    return above.includes(real) ? [] : this.listFolder(path).flatMap((one) => this.listFiles(one, [...above, real]));
  }

  readText = (file: string): string =>
    new TextDecoder().decode(readFileSync(join(this.#root, file))).replaceAll('\r\n', '\n');

  /** Returns undefined when there is no such file, and an empty object for one that does not parse. */
  readSettings(file: string, { comments = false } = {}): Record<string, unknown> | undefined {
    if (!this.isFile(file)) return undefined;
    if (!this.found.settings.includes(file)) this.found.settings.push(file);
    return this.readData(file, { comments });
  }

  /** Reads JSON or TOML. A file that does not parse is an error of the harness, and gives an empty object. */
  readData(file: string, { comments = false } = {}): Record<string, unknown> {
    const text = this.readText(file).trim();
    const isToml = file.endsWith('.toml');
    try {
      return toMapping(isToml ? parseToml(text) : JSON.parse((comments ? removeComments(text) : text) || '{}'));
    } catch (error) {
      const [reason] = errorMessage(error).split('\n');
      this.found.errors.push(`${file} is not valid ${isToml ? 'TOML' : 'JSON'} (${reason}).`);
      return {};
    }
  }

  /** Adds each `SKILL.md` below these folders. One that lacks a key of `needs` does not load. */
  addSkills(folders: string[], { cli, own, needs = [], depth = Infinity }: SkillRules): void {
    for (const folder of folders) {
      for (const file of this.listFiles(folder).filter((path) => posix.basename(path) === 'SKILL.md')) {
        if (posix.relative(folder, file).split('/').length > depth + 1) continue;
        const frontMatter = parseFrontMatter(splitFrontMatter(this.readText(file)).source) ?? {};
        const lacking = needs.find((key) => !frontMatter[key]);
        // A skill in another tool's folder may be meant for that tool alone.
        const list = file.startsWith(own) ? this.found.errors : this.found.skipped;
        if (lacking) list.push(`The skill ${file} has no \`${lacking}\`, so ${cli} does not load it.`);
        this.addComponent({ kind: 'skill', file }, (declared) => [declared, posix.basename(posix.dirname(file))]);
      }
    }
  }

  /** `getNames` returns the full name first, and then the shorter ones. */
  addComponent(
    { kind, file, plugin }: Pick<Component, 'kind' | 'file' | 'plugin'>,
    getNames: (declaredName: string | undefined) => (string | undefined)[],
  ): void {
    const text = this.readText(file);
    const { block, source } = splitFrontMatter(text);
    const frontMatter = parseFrontMatter(source);
    // The CLIs go on without it. A subagent then loses its description and its limits on tools.
    if (!frontMatter || (!block && /^---[ \t]*\n[\w-]+:/.test(text))) {
      this.found.errors.push(`The front matter of the ${kind} ${file} does not parse.`);
    }
    const declared = frontMatter?.name ?? undefined;
    const [name = '', ...aliases] = new Set(toStrings(getNames(declared === undefined ? undefined : `${declared}`)));
    const files = kind === 'skill' ? this.listFiles(posix.dirname(file)).filter((other) => other !== file) : [];
    if (this.found.components.some((other) => other.file === file && other.name === name)) return;
    const body = text.slice(block.length);
    this.found.components.push({ kind, name, aliases, file, files, plugin, frontMatter: frontMatter ?? {}, body });
  }
}
