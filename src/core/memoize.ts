/** Calls `make` at most once for each key. `results` lists what was made, for whoever has to clean it up. */
export function memoize<Result, Key = void>(make: (key: Key) => Result) {
  const known = new Map<Key, Result>();
  const get = (key: Key): Result => {
    if (!known.has(key)) known.set(key, make(key));
    return known.get(key) as Result;
  };
  return Object.assign(get, { results: () => [...known.values()] });
}
