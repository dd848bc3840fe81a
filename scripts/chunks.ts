// A chunk is a CommonJS file of dist/ that the entries share. These lists decide which module goes into which chunk.

import type { Metafile } from 'esbuild';

/**
 * These are the chunks of dist/vendor, with the packages or scopes in each. A chunk is read only when code that imports
 * it runs, so give a heavy package a line of its own. A package that only other packages import needs no line.
 */
const vendors: Record<string, string[]> = {
  // Every process loads this one, so it must stay small.
  base: ['@commander-js', 'commander', 'split2'],
  // Every command that reads a suite loads this one.
  suite: ['ajv', 'ajv-formats', 'fastest-levenshtein', 'p-limit', 'picomatch', 'typebox', 'yaml'],
  stats: ['@stdlib'],
  anthropic: ['@anthropic-ai/sdk', '@anthropic-ai/foundry-sdk'],
  bedrock: ['@anthropic-ai/bedrock-sdk'],
  vertex: ['@anthropic-ai/vertex-sdk'],
  openai: ['openai'],
  mcp: ['@modelcontextprotocol'],
  http: ['undici-7'],
  formats: [
    'age-encryption',
    'csv-parse',
    'csv-stringify',
    'fast-xml-builder',
    'log-update',
    'mdast-util-from-markdown',
    'mdast-util-gfm',
    'mdast-util-to-markdown',
    'micromark-extension-gfm',
    'nunjucks',
    'string-width',
    'tinyglobby',
  ],
  github: ['@actions', '@octokit'],
  imports: ['js-tokens', 'strip-json-comments'],
  jiti: ['jiti'],
  typescript: ['typescript-compiler'],
};

/** Gives a module's chunk, as a path in dist/. A module with no chunk is copied into each file that imports it. */
export type FindChunk = (module: string) => string | undefined;

export const findVendorChunk: FindChunk = (module) => {
  const owns = (folder: string) => module.startsWith(`node_modules/${folder}/`);
  const [name] = Object.entries(vendors).find(([, folders]) => folders.some(owns)) ?? [];
  return name && `vendor/${name}.cjs`;
};

/** These modules, and all that they import without `import()`, are what most commands need. */
const everyday = [
  'src/flows/run/run.ts',
  'src/flows/check/check.ts',
  'src/flows/validate/validate.ts',
  'src/agents/tool-loop/agent.ts',
  'src/models/anthropic/provider.ts',
  'src/models/openai/provider.ts',
  'src/report/terminal/terminal.ts',
  'src/report/terminal/validation.ts',
];

function listLoaded({ inputs }: Metafile, entries: string[]): Set<string> {
  const loaded = new Set(entries);
  for (const module of loaded) {
    for (const { path, kind } of inputs[module]?.imports ?? []) if (kind !== 'dynamic-import') loaded.add(path);
  }
  return loaded;
}

/**
 * Also gives chunks to our own code, apart from the entries' folders. Node parses all of a chunk, so there are three: what
 * the command line imports before it knows its command, what most commands need, and the rest.
 */
export function assignChunks(metafile: Metafile): FindChunk {
  const [atStartUp, usual] = [listLoaded(metafile, ['src/cli/main.ts']), listLoaded(metafile, everyday)];
  return (module) => {
    if (!/^src\/(?!action\/|cli\/|index\.ts)/.test(module)) return findVendorChunk(module);
    if (atStartUp.has(module)) return 'start-up.cjs';
    return usual.has(module) ? 'passbar.cjs' : 'features.cjs';
  };
}

/** Lists, for each chunk, the modules in it that other files import. */
export function listChunkExports({ inputs }: Metafile, findChunk: FindChunk): Map<string, string[]> {
  const exported = new Map<string, Set<string>>();
  for (const [importer, { imports }] of Object.entries(inputs)) {
    for (const { path } of imports) {
      const chunk = findChunk(path);
      if (chunk && chunk !== findChunk(importer)) exported.set(chunk, (exported.get(chunk) ?? new Set()).add(path));
      if (!chunk && importer.startsWith('src/') && path.startsWith('node_modules/')) {
        throw new Error(`${importer} imports ${path}. Add its package to the list in scripts/chunks.ts.`);
      }
    }
  }
  return new Map([...exported].map(([chunk, modules]) => [chunk, [...modules].sort()]));
}
