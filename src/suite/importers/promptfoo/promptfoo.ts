import type { Document } from '../../../documents/document.ts';
import type { Importer } from '../importer.ts';
import { hasKey } from '../source.ts';

const configName = /(^|\/)promptfooconfig[^/]*\.(ya?ml|json)$/;

const isConfig = (record: Document) =>
  hasKey(record, 'prompts', 'providers', 'targets') &&
  hasKey(record, 'providers', 'tests', 'scenarios', 'defaultTest', 'redteam');

const isTest = (record: Document) =>
  hasKey(record, 'assert', 'vars') || Object.keys(Object(record.value)).some((key) => key.startsWith('__expected'));

export const promptfooImporter: Importer = {
  name: 'promptfoo',
  find: (paths) => paths.filter((path) => configName.test(path)),
  recognizes: ({ path, records, options: { map = [] } }) =>
    map.every((pair) => pair.startsWith('prompt=')) &&
    records.some((record) => configName.test(path) || isConfig(record) || isTest(record)),
  read: async (source) => (await import('./tests.ts')).readPromptfoo(source),
};
