import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';

/** The compiler starts each statement at the margin, after its comment, and indents or closes it on the next lines. */
const statements = /^(?:\/\*\*.*(?:\n \*.*)*\n)?([a-z].*(?:\n[ }\])].*)*)/gm;
const declaration = /^(?:export )?(?:declare )?(?:abstract )?(?:interface|type|class|function|const) (\w+)/;
const nameList = /^(?:import|export)(?: type)? \{(.*)\}(?: from ['"](.+)['"])?;/;
const inlineImports = /import\(['"](.+?)['"]\)\.(\w+)/g;
const commentsAndStrings = /\/\*[\s\S]*?\*\/|'.*?'|".*?"/g;
const typeNames = /(?<=typeof )\w+|\b[A-Z]\w*/g;

const splitNames = (list = ''): string[] =>
  list.split(',').flatMap((name) => name.replace(/^\s*type /, '').trim() || []);

/** Joins the declarations that the library's entry reaches, and no others, so that internal changes leave them alone. */
function rollUp(folder: string): string {
  const included = new Map<string, { file: string; text: string }>();
  const parse = (file: string) => [
    ...readFileSync(join(folder, file.replace(/ts$/, 'd.ts')), 'utf8').matchAll(statements),
  ];

  function includeImport(importer: string, specifier: string, name: string): void {
    if (!specifier.startsWith('.')) throw new Error(`A public type in ${importer} needs the package ${specifier}.`);
    if (name.includes(' as ')) throw new Error(`A public type in ${importer} is imported under another name: ${name}.`);
    include(posix.join(posix.dirname(importer), specifier), name);
  }

  /** A name that the file neither declares nor imports is a global or a type parameter, and needs nothing. */
  function include(file: string, name: string): void {
    const earlier = included.get(name)?.file;
    if (earlier === file) return;
    for (const [text, code = ''] of parse(file)) {
      const [, list, specifier] = nameList.exec(code) ?? [];
      const imported = splitNames(list).find((each) => each.split(' ').at(-1) === name);
      if (specifier && imported) includeImport(file, specifier, imported);
      if (declaration.exec(code)?.[1] !== name) continue;
      if (included.has(name))
        throw new Error(`The public types declare ${name} twice, in ${file} and ${earlier ?? file}.`);
      included.set(name, { file, text: text.replace(/^export /m, '').replace(inlineImports, '$2') });
      for (const [, from = '', other = ''] of code.matchAll(inlineImports)) includeImport(file, from, other);
      for (const [other] of code.replace(commentsAndStrings, '').matchAll(typeNames)) include(file, other);
    }
  }

  const exported = parse('src/index.ts').flatMap(([, code = '']) =>
    code.startsWith('export ') ? (declaration.exec(code)?.[1] ?? splitNames(nameList.exec(code)?.[1])) : [],
  );
  for (const name of exported) include('src/index.ts', name);
  const texts = [...included.keys()].sort().map((name) => included.get(name)?.text);
  return `${texts.join('\n\n')}\n\nexport { ${exported.sort().join(', ')} };\n`;
}

/** Returns the library's types as one file. The package has no dependencies, so the types may import none. */
export function buildDeclarations(): string {
  const folder = mkdtempSync(join(tmpdir(), 'passbar-types-'));
  try {
    const flags = ['--noEmit', 'false', '--noCheck', '--declaration', '--emitDeclarationOnly', '--rootDir', '.'];
    execFileSync('node_modules/.bin/tsc', [...flags, '--outDir', folder], { stdio: 'inherit' });
    return rollUp(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
