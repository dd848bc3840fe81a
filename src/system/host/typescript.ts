// jiti loads most TypeScript by itself. This file adds what tsconfig.json can ask for and jiti does not do.

import Module, { isBuiltin } from 'node:module';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { TransformOptions } from 'jiti';
import { listAncestors } from '../files/paths.ts';
import { findModuleFiles, isJavaScript, openDisk, tryReading } from '../imports/file-tree.ts';
import { isInstalledFile } from '../imports/javascript.ts';
import { hasDecorators, scanImports } from '../imports/scan.ts';
import { openTsconfigs } from '../imports/tsconfig.ts';

const disk = openDisk();
const tsconfigs = openTsconfigs(disk);

const isPath = (specifier: string) => specifier.startsWith('.') || isAbsolute(specifier);

function isInstalledPackage(specifier: string, file: string): boolean {
  const name = /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? '';
  return listAncestors(dirname(file)).some((folder) => disk.find(join(folder, 'node_modules', name, 'package.json')));
}

const isCompiled = (file: string) => /\.([cm]?tsx?|jsx)$/.test(file);

/** Says whether a module, or one behind it, is TypeScript or has an import that works only through `paths` or `baseUrl`. */
function needsJiti(entry: string): boolean {
  if (isCompiled(entry)) return true;
  const hasAliases = tsconfigs.hasAliases(entry);
  const files = new Set([entry]);
  for (const file of files) {
    for (const { kind, text } of tryReading(() => scanImports(disk.read(file) ?? '', file)) ?? []) {
      if (kind !== 'module' || isBuiltin(text)) continue;
      if (isPath(text)) {
        if (isCompiled(text)) return true;
        const found = findModuleFiles(disk, resolve(dirname(file), text));
        for (const each of found) if (isJavaScript(each) && !isInstalledFile(each)) files.add(each);
      } else if (hasAliases && tsconfigs.findAliasFiles(text, file).length > 0 && !isInstalledPackage(text, file))
        return true;
    }
  }
  return false;
}

type ResolveFilename = (specifier: string, parent: { filename?: string | null } | null, ...rest: unknown[]) => string;

let isExtended = false;

/** When jiti cannot resolve an import, it asks `require`. Node 20 has no public hook there, so this does as tsx does. */
function extendRequire(): void {
  if (isExtended) return;
  isExtended = true;
  const loader = Module as unknown as { _resolveFilename: ResolveFilename };
  const resolveWithNode = loader._resolveFilename.bind(Module);
  loader._resolveFilename = (specifier, parent, ...rest) => {
    try {
      return resolveWithNode(specifier, parent, ...rest);
    } catch (error) {
      const file = parent?.filename;
      if (!file || isInstalledFile(file)) throw error;
      const [found] = isPath(specifier)
        ? findModuleFiles(disk, resolve(dirname(file), specifier)).filter((each) => each.endsWith('.tsx'))
        : tsconfigs.findAliasFiles(specifier, file);
      if (found) return found;
      throw error;
    }
  };
}

/** jiti's own compiler gets decorators wrong, and does not read the JSX settings. TypeScript's is slower to load. */
function compileFirst(options: TransformOptions): TransformOptions {
  const { source, filename = '', ts } = options;
  if (!filename.endsWith('sx') && !(ts && hasDecorators(source))) return options;
  return { ...options, source: compileTypeScript(source, filename, tsconfigs.getOptions(filename)) };
}

async function importWithJiti(file: string): Promise<{ default?: unknown }> {
  const { createJiti } = await import('jiti/static');
  extendRequire();
  const compile = createJiti(file, { fsCache: false }).options.transform;
  const transform = (options: TransformOptions) => compile?.(compileFirst(options)) ?? { code: '' };
  const create = (tsconfigPaths: boolean) => createJiti(file, { fsCache: false, jsx: true, transform, tsconfigPaths });
  // With jiti's own `paths`, an alias wins over an installed package. They fail if `extends` names a missing package.
  const jiti = tryReading(() => create(true)) ?? create(false);
  if (/[jt]sx$|ts$/.test(file)) return jiti.import(file);
  const options = { filename: file, async: true, forceTranspile: true };
  return jiti.evalModule(disk.read(file) ?? '', options) as Promise<{ default?: unknown }>;
}

/** Node itself loads JavaScript wherever it can, so that a module which Node would refuse fails here too. */
export const importModule = (file: string): Promise<{ default?: unknown }> =>
  needsJiti(file) ? importWithJiti(file) : import(pathToFileURL(file).href);

/** These options of tsconfig.json change what the code does. */
const usedOptions = [
  'emitDecoratorMetadata',
  'experimentalDecorators',
  'jsx',
  'jsxFactory',
  'jsxFragmentFactory',
  'jsxImportSource',
  'strict',
  'strictNullChecks',
  'target',
  'useDefineForClassFields',
];

/** Compiles decorators, JSX and types away as tsc would, and leaves the imports and exports as they are. */
export function compileTypeScript(source: string, fileName: string, written: Record<string, unknown>): string {
  // The compiler is slow to load, and jiti needs its result at once, so this cannot be an import of either kind.
  const ts: typeof import('typescript') = require('typescript');
  const { options } = ts.convertCompilerOptionsFromJson(
    Object.fromEntries(usedOptions.map((name) => [name, written[name]])),
    '.',
  );
  const hasModernFields = options.target ? options.target >= ts.ScriptTarget.ES2022 : !options.experimentalDecorators;
  // `preserve` leaves JSX to a bundler, and bundlers use the automatic runtime unless they are given a factory.
  const isAutomatic =
    options.jsxImportSource || (options.jsx && options.jsx !== ts.JsxEmit.React && !options.jsxFactory);
  const { outputText, diagnostics } = ts.transpileModule(source, {
    fileName,
    reportDiagnostics: true,
    compilerOptions: {
      ...options,
      module: ts.ModuleKind.Preserve,
      target: ts.ScriptTarget.ES2022,
      jsx: isAutomatic ? ts.JsxEmit.ReactJSX : ts.JsxEmit.React,
      useDefineForClassFields: options.useDefineForClassFields ?? hasModernFields,
    },
  });
  // The compiler makes a guess at broken code, and that guess must not run.
  const problem = diagnostics?.find(({ file }) => file);
  if (!problem?.file) return outputText;
  const { line } = problem.file.getLineAndCharacterOfPosition(problem.start ?? 0);
  throw new SyntaxError(`${ts.flattenDiagnosticMessageText(problem.messageText, ' ')} (${fileName}:${line + 1})`);
}
