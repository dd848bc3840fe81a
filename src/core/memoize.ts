/** Calls `make` at most once for each key. `results` lists what was made, for whoever has to clean it up. */
export function memoize<Result, Key = void>(make: (key: Key) => Promise<Result>) {
  const known = new Map<Key, Promise<Result>>();
  const get = (key: Key): Promise<Result> => {
    const result = known.get(key) ?? make(key);
    known.set(key, result);
    return result;
  };
  return Object.assign(get, { results: () => [...known.values()] });
}
