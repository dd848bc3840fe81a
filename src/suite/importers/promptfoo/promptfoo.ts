import type { Document } from '../../../documents/document.ts';
import type { Importer } from '../importer.ts';
import { hasKey } from '../source.ts';

const isPromptfoo = (record: Document) =>
  hasKey(record, 'providers', 'targets', 'defaultTest', 'assert', 'vars') ||
  (hasKey(record, 'prompts') && hasKey(record, 'tests', 'scenarios')) ||
  Object.keys(Object(record.value)).some((key) => key.startsWith('__expected'));

export const promptfooImporter: Importer = {
  name: 'promptfoo',
  find: (paths) => paths.filter((path) => /(^|\/)promptfooconfig[^/]*\.(ya?ml|json)$/.test(path)),
  recognizes: ({ records }) => records.some(isPromptfoo),
  read: async (source) => (await import('./tests.ts')).readPromptfoo(source),
};
