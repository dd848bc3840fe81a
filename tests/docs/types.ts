import { join } from 'node:path';
import ts from 'typescript';
import { repoRoot } from '../support/project.ts';
import { listFiles } from './pages.ts';

const files = listFiles('src/core/**/*.ts').map((file) => join(repoRoot, file));
const program = ts.createProgram(files, { lib: ['lib.es5.d.ts'], types: [], module: ts.ModuleKind.Preserve });
const checker = program.getTypeChecker();
const exported = files.flatMap((file) =>
  checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file))),
);

function findType(name) {
  const symbol = exported.find((each) => each.name === name);
  if (!symbol) throw new Error(`src/core exports no type named ${name}.`);
  return checker.getDeclaredTypeOfSymbol(symbol);
}

export const listKeys = (name) =>
  findType(name)
    .getProperties()
    .map((key) => key.name);

export const listUnionMembers = (name) => findType(name).types.map(({ value }) => value);
