import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { ProjectFiles } from '../../core/harness.ts';
import { listAncestors } from '../../system/files/paths.ts';
import { isFile } from '../../system/files/read.ts';
import { parseOrUndefined } from '../../text/embedded-json.ts';
import { toMapping } from '../../text/values.ts';
import type { Framework, Language } from './frameworks.ts';
import { frameworks, plainFunctions } from './frameworks.ts';

// Reads what a project depends on, and how it installs that.

/** One dependency file. `names` includes the extras of Python packages, each in brackets. */
export interface Manifest {
  file: string;
  language: Language;
  names: string[];
}

/** The code in these folders is not the project's own agent. */
const aside = /(^|\/)(\.[^/]+|node_modules|site-packages|vendor|docs?|tests?|examples?|fixtures|skills)\//;

const pythonManifest =
  /(^|\/)(pyproject\.toml|Pipfile|setup\.(py|cfg)|environment\.ya?ml|requirements[\w.-]*(\/[\w.-]+)?\.(txt|in))$/;

const read = (root: string, file: string) => (isFile(join(root, file)) ? readFileSync(join(root, file), 'utf8') : '');

function readPackageNames(text: string): string[] {
  const manifest = toMapping(parseOrUndefined(text.trim()));
  return Object.keys(manifest).flatMap((key) =>
    /dependencies$/i.test(key) ? Object.keys(toMapping(manifest[key])) : [],
  );
}

/** In all of Python's formats, a requirement starts a line or a string. */
function readRequirementNames(text: string): string[] {
  const code = text.replace(/#.*|\bkeywords\s*=\s*\[[^\]]*\]|\b(name|description)\s*=\s*(["']).*?\2/g, '');
  const requirement = /(?:^[ \t\uFEFF-]*|["'])([a-z][\w.-]*) *(?:\[([\w, -]*)\])? *(?=[<>=!~;@("'\\]|$)/gim;
  return [...code.matchAll(requirement)]
    .flatMap(([, name = '', extras]) => [name, ...(extras?.split(',').map((extra) => `[${extra.trim()}]`) ?? [])])
    .map((name) => name.toLowerCase().replace(/[_.]/g, '-'));
}

const depth = (file: string) => file.split('/').length;

/** Those nearest to the project root come first. */
export const readManifests = ({ root, paths }: ProjectFiles): Manifest[] =>
  paths
    .filter((file) => !aside.test(file) && (posix.basename(file) === 'package.json' || pythonManifest.test(file)))
    .sort((a, b) => depth(a) - depth(b))
    .map((file) =>
      file.endsWith('.json')
        ? { file, language: 'javascript', names: readPackageNames(read(root, file)) }
        : { file, language: 'python', names: readRequirementNames(read(root, file)) },
    );

export interface FoundFramework {
  framework: Framework;
  /** The file that shows it. */
  file: string;
  /** Where its packages can be imported. */
  folder: string;
}

/** Finds at most one for each language. */
export function findFrameworks(manifests: Manifest[]): FoundFramework[] {
  const found = frameworks.flatMap((framework) =>
    manifests
      .filter(
        ({ language, names }) => language === framework.language && names.some((name) => framework.packages.test(name)),
      )
      .map(({ file }) => ({ framework, file, folder: posix.dirname(file.replace(/requirements\/(?=[^/]+$)/, '')) })),
  );
  return Object.keys(plainFunctions).flatMap(
    (language) => found.find(({ framework }) => framework.language === language) ?? [],
  );
}

const codeFile = /\.([cm]?[jt]sx?|py|go|rs|java|kt|rb|php|cs|swift|exs?)$/;
const modelUse = /anthropic|openai|bedrock|genai|generativelanguage|chat\/completions|v1\/messages/i;

/** Finds code that seems to call a model, although no dependency file says so. */
export function findModelCode({ root, paths, suiteDir }: ProjectFiles): FoundFramework[] {
  const isOwnCode = (file: string) => codeFile.test(file) && !aside.test(file) && !file.startsWith(`${suiteDir}/`);
  const file = paths.find((path) => isOwnCode(path) && modelUse.test(read(root, path)));
  return file ? [{ framework: plainFunctions[file.endsWith('.py') ? 'python' : 'javascript'], file, folder: '.' }] : [];
}

const corepack = 'npm install --global corepack';

/** A lockfile names the package manager. Each Python one makes the `.venv` in which passbar runs a module. */
const lockfiles: Record<Language, Record<string, string[]>> = {
  javascript: {
    'pnpm-lock.yaml': [corepack, 'pnpm install --frozen-lockfile'],
    'yarn.lock': [corepack, 'yarn install --frozen-lockfile'],
    'bun.lock': ['npm install --global bun', 'bun install --frozen-lockfile'],
    'bun.lockb': ['npm install --global bun', 'bun install --frozen-lockfile'],
    'package-lock.json': ['npm ci'],
    'npm-shrinkwrap.json': ['npm ci'],
  },
  python: {
    'uv.lock': ['pipx install uv', 'uv sync --frozen'],
    'poetry.lock': ['pipx install poetry', 'POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --no-root'],
    'pdm.lock': ['pipx install pdm', 'pdm sync'],
    'Pipfile.lock': ['pipx install pipenv', 'PIPENV_VENV_IN_PROJECT=1 pipenv sync'],
  },
};

const withoutLockfile: typeof lockfiles = {
  javascript: { 'package.json': ['npm install --no-package-lock'] },
  python: {
    'requirements.txt': ['pip install -r requirements.txt'],
    'requirements.in': ['pip install -r requirements.in'],
    'requirements/base.txt': ['pip install -r requirements/base.txt'],
    Pipfile: ['pipx install pipenv', 'PIPENV_VENV_IN_PROJECT=1 pipenv install --skip-lock'],
    'pyproject.toml': ['pip install -e .'],
    'setup.py': ['pip install -e .'],
  },
};

/** Finds the nearest of these files, from the folder `start` up to the top of the repository. */
export const findNearestFile = (repository: string, start: string, names: string[]) =>
  listAncestors(start)
    .flatMap((folder) => names.map((name) => ({ folder, name })))
    .find(({ folder, name }) => isFile(join(repository, folder, name)));

/** Says how the code in the folder `start` gets its packages. Paths start at the top of the repository. */
export function findInstall(repository: string, start: string, language: Language) {
  return [lockfiles[language], withoutLockfile[language]].flatMap((commands) => {
    const found = findNearestFile(repository, start, Object.keys(commands));
    return found ? { folder: found.folder, commands: commands[found.name] as string[] } : [];
  })[0];
}
