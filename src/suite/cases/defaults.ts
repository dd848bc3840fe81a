import { isDeepStrictEqual } from 'node:util';
import type { Problem } from '../../core/errors.ts';
import { type Document, getPart, type Key, problemAt } from '../../documents/document.ts';
import { isMapping } from '../../text/values.ts';

/** Under these keys a case adds to the defaults. Under any other, its own value takes their place. */
const addedLists = ['checks', 'must_mention', 'unacceptable', 'tags'];

const isSet = (value: unknown) => value !== undefined && value !== null;

const listKeys = ({ value }: Document) =>
  Object.entries(isMapping(value) ? value : {}).flatMap(([key, part]) => (isSet(part) ? key : []));

/** Builds one document from parts of others. Each part still points to where it was written. */
function combine(whole: Document, parts: [Key, Document][], isList = false): Document {
  const byKey = new Map(parts);
  const entries = parts.map(([key, { value }]) => [key, value]);
  return {
    ...whole,
    value: isList ? entries.map(([, value]) => value) : Object.fromEntries(entries),
    locate(path) {
      const part = path[0] === undefined ? undefined : byKey.get(path[0]);
      return part ? { file: part.file, ...part.locate(path.slice(1)) } : whole.locate(path);
    },
  };
}

const toItems = (list: Document): Document[] =>
  Array.isArray(list.value) ? list.value.map((_, index) => getPart(list, index)) : [list];

function mergeKey(key: string, own: Document, shared: Document): Document {
  if (!isSet(own.value)) return shared;
  if (!isSet(shared.value)) return own;
  if (key === 'inputs' && isMapping(own.value) && isMapping(shared.value)) {
    return mergeMappings(own, shared, (_, one, other) => (isSet(one.value) ? one : other));
  }
  if (!addedLists.includes(key)) return own;
  // The same `tool_called` twice would ask for two calls.
  const ownItems = toItems(own);
  const added = toItems(shared).filter(({ value }) => !ownItems.some((item) => isDeepStrictEqual(item.value, value)));
  return combine(own, [...[...added, ...ownItems].entries()], true);
}

function mergeMappings(own: Document, shared: Document, merge: typeof mergeKey): Document {
  const keys = [...new Set([...listKeys(own), ...listKeys(shared)])];
  return combine(
    own,
    keys.map((key) => [key, merge(key, getPart(own, key), getPart(shared, key))]),
  );
}

/** Returns the case as if the defaults had been written in it. So a change to the defaults edits the case. */
export const applyDefaults = (testCase: Document, defaults: Document | undefined): Document =>
  defaults && isMapping(testCase.value) ? mergeMappings(testCase, defaults, mergeKey) : testCase;

/** Returns the `defaults` of a config or a case file. Their other keys are validated with each case. */
export function readDefaults(parent: Document, problems: Problem[]): Document | undefined {
  const defaults = getPart(parent, 'defaults');
  if (!isMapping(defaults.value)) return undefined;
  const id = listKeys(defaults).find((key) => key === 'id' || key === 'case_id');
  if (!id) return defaults;
  problems.push(problemAt(getPart(defaults, id), `\`${id}\` cannot have a default.`, 'Give each case its own.'));
  return undefined;
}
