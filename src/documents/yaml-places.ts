import { type Alias, type Document, isAlias, isMap, isNode, isScalar, isSeq, visit } from 'yaml';
import type { Key } from './document.ts';

/** What each alias stands for. `Alias.resolve` walks the whole file on every call. */
export function findAliasTargets(yaml: Document): Map<Alias, unknown> {
  const anchors = new Map<string, unknown>();
  const targets = new Map<Alias, unknown>();
  visit(yaml, {
    Node(_, node) {
      if (isAlias(node)) targets.set(node, anchors.get(node.source));
      else if (node.anchor) anchors.set(node.anchor, node);
    },
  });
  return targets;
}

/** Finds where a part of a YAML document starts, and how a scalar was typed, through aliases and `<<` merges. */
export function createLocator(yaml: Document, source: string) {
  let targets: Map<Alias, unknown> | undefined;

  function follow(node: unknown): unknown {
    if (!isAlias(node)) return node;
    targets ??= findAliasTargets(yaml);
    return targets.get(node);
  }

  function findChild(parent: unknown, key: Key): { start: unknown; value: unknown } | undefined {
    const node = follow(parent);
    if (isSeq(node)) return { start: node.items[Number(key)], value: node.items[Number(key)] };
    if (!isMap(node)) return undefined;
    const pairAt = (name: Key) => node.items.find((pair) => isScalar(pair.key) && pair.key.source === String(name));
    const own = pairAt(key);
    if (own) return { start: own.key, value: own.value };
    const merged = pairAt('<<')?.value;
    return (isSeq(merged) ? merged.items : [merged]).map((source) => findChild(source, key)).find(Boolean);
  }

  return (path: Key[]): { offset: number; text?: string; comment?: string } => {
    let node: unknown = yaml.contents;
    let offset = yaml.contents?.range?.[0] ?? 0;
    for (const key of path) {
      const child = findChild(node, key);
      if (isNode(child?.start)) offset = child.start.range?.[0] ?? offset;
      node = child?.value;
    }
    node = follow(node);
    if (!isScalar(node)) return { offset };
    const end = node.range?.[1] ?? 0;
    const comment = node.type === 'PLAIN' ? /^[ \t]*(#.*)/.exec(source.slice(end, end + 80))?.[1] : undefined;
    return { offset, text: node.source, comment };
  };
}
