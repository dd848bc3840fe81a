import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, relative, sep } from 'node:path';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';

export const mainEntries = { action: 'src/action/main.ts', cli: 'src/cli/main.ts', index: 'src/index.ts' };

/** The programs that passbar starts as child processes. */
const childEntries = { host: 'src/system/host/main.ts', reaper: 'src/system/reaper/main.ts' };

/**
 * Heavy packages that the code loads with `require()`, because it cannot wait. esbuild splits only at `import()`, so each
 * is built as a file of its own.
 */
const requiredPackages = {
  typescript: 'typescript',
  undici: 'undici-7',
  prices: '@pydantic/genai-prices',
  quantile: '@stdlib/stats-base-dists-beta-quantile',
};

const forNode = {
  bundle: true,
  minify: true,
  metafile: true,
  // This keeps the paths, and so the output, the same where node_modules is a link.
  preserveSymlinks: true,
  platform: 'node',
  target: 'node20',
  // A package's ES module build is smaller, because what is not used can be left out.
  mainFields: ['module', 'main'],
  alias: { yaml: './node_modules/yaml/browser/index.js' },
  legalComments: 'none',
} satisfies BuildOptions;

const requireOwnFiles: Plugin = {
  name: 'require heavy packages from their own files',
  setup({ onResolve }) {
    for (const [file, name] of Object.entries(requiredPackages)) {
      onResolve({ filter: new RegExp(`^${name}$`) }, () => ({ path: `./${file}.cjs`, external: true }));
    }
  },
};

/** Makes `import()` load the code that `wrap` returns for a file, in place of the file. */
const wrapLazyImports = (name: string, filter: RegExp, wrap: (file: string, importer: string) => string | undefined) =>
  ({
    name,
    setup({ onResolve, onLoad, resolve }) {
      onResolve({ filter }, async ({ path, kind, importer, resolveDir }) => {
        if (kind !== 'dynamic-import') return undefined;
        const found = await resolve(path, { kind: 'import-statement', resolveDir });
        const [file = '', from = ''] = [found.path, importer].map((each) => relative('.', each).replaceAll(sep, '/'));
        const contents = wrap(`./${file}`, from);
        return contents ? { path: file, namespace: name, pluginData: contents } : undefined;
      });
      onLoad({ filter: /./, namespace: name }, ({ pluginData }) => ({ contents: pluginData, resolveDir: '.' }));
    },
  }) satisfies Plugin;

/**
 * Modules share a chunk only if the same `import()` calls lead to them, and Node takes nearly a millisecond for each file.
 * Most commands need what the library needs. If all of them import it, it stays in a few chunks and not in a hundred.
 * The child programs, which are in src/system, need none of it.
 */
const keepLibraryTogether = wrapLazyImports('library', /\.ts$/, (file, importer) =>
  importer.startsWith('src/system/') ? undefined : `import './${mainEntries.index}'; export * from '${file}';`,
);

/** A CommonJS file that is split off has only a default export. Google's client needs this name when it uses a proxy. */
const keepProxyAgentName = wrapLazyImports(
  'named',
  /^https-proxy-agent$/,
  (file) => `export { HttpsProxyAgent } from '${file}';`,
);

/** A new version of a package could do the same, and would then fail only in the bundle, on a path that no test takes. */
function refuseLostExports({ inputs }: Metafile): void {
  for (const [importer, { imports }] of Object.entries(inputs)) {
    const lost = imports.find(({ kind, path }) => kind === 'dynamic-import' && inputs[path]?.format === 'cjs');
    if (lost && importer.startsWith('node_modules/')) {
      throw new Error(`${importer} calls import() on the CommonJS file ${lost.path}. See \`keepProxyAgentName\`.`);
    }
  }
}

/** Names a chunk after the module that `import()` asks for, or else after the last module in it. */
function nameChunk({ entryPoint, inputs }: Metafile['outputs'][string]): string {
  const module = entryPoint ?? Object.keys(inputs).at(-1) ?? 'esbuild';
  const words = module.replace(/^\w+:|\bsrc\/|node_modules\/|@|\.\w+$/g, '').replace(/\W+/g, '-');
  return `${entryPoint ? 'lazy' : 'shared'}-${words.toLowerCase()}.js`;
}

/** esbuild can tell chunks apart only by a hash, which would rename most of them in every commit. */
const hashedName = /chunk-[A-Z0-9]{8}\.js/g;

async function compilePrograms(outdir: string, entryPoints: Record<string, string>): Promise<Metafile> {
  const { metafile, outputFiles } = await build({
    ...forNode,
    entryPoints,
    outdir,
    format: 'esm',
    splitting: true,
    // The chunks lie beside the entries, so that `import.meta.url` leads to the same folder from all of them.
    chunkNames: 'chunk-[hash]',
    write: false,
    plugins: [requireOwnFiles, keepLibraryTogether, keepProxyAgentName],
    banner: {
      js: "import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);",
    },
  });
  refuseLostExports(metafile);
  const names = new Map(Object.entries(metafile.outputs).map(([path, output]) => [basename(path), nameChunk(output)]));
  const rename = (text: string) => text.replace(hashedName, (name) => names.get(name) ?? name);
  const files = new Map(outputFiles.map(({ path, text }) => [rename(path), rename(text)]));
  if (files.size < outputFiles.length) throw new Error('Two chunks have the same name. Change `nameChunk`.');
  for (const [path, text] of files) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  return metafile;
}

/** Compiles these entries, the child programs, and the page's script and style. Returns the programs' source files. */
export async function compile(outdir: string, entries: Record<string, string> = {}): Promise<string[]> {
  const [{ inputs }] = await Promise.all([
    compilePrograms(outdir, { ...entries, ...childEntries }),
    build({
      entryPoints: ['src/report/page/page.ts', 'src/report/page/page.css'],
      outdir,
      bundle: true,
      minify: true,
      target: 'es2023',
      alias: { 'node:util': './src/report/page/node-util.ts' },
    }),
  ]);
  copyFileSync('src/system/host/host.py', `${outdir}/host.py`);
  return Object.keys(inputs);
}

/** Returns the packages' source files. */
export async function compileRequiredPackages(outdir: string): Promise<string[]> {
  const { metafile } = await build({
    ...forNode,
    entryPoints: requiredPackages,
    outdir,
    outExtension: { '.js': '.cjs' },
  });
  return Object.keys(metafile.inputs);
}
