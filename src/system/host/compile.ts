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
  const ts: typeof import('typescript-compiler') = require('typescript-compiler');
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
